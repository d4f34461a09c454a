"""`factwalk serve` and `factwalk worker`."""

from typing import Annotated

from typer import BadParameter, Option

from factwalk.cli.parameters import Database, ExtractorUrl, GrounderUrl, ParserUrl, ServerWorkers
from factwalk.core import limits
from factwalk.serving.resources import fitting_workers

Host = Annotated[str, Option(envvar="FACTWALK_HOST", help="The address to listen on. Any but loopback needs a key.")]
Port = Annotated[int, Option(envvar="FACTWALK_PORT", min=0, max=65535)]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    db: Database = "factwalk.db",
    workers: ServerWorkers = None,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
    run_jobs: Annotated[
        bool, Option(envvar="FACTWALK_RUN_JOBS", help="Run jobs here, or leave them to `factwalk worker`.")
    ] = True,
    rate_limit: Annotated[
        float, Option(envvar="FACTWALK_RATE_LIMIT", min=0, help="Requests a second for each key; 0 for no limit.")
    ] = limits.KEY_RATE,
) -> None:
    """Run the HTTP API. Its documentation is at /docs. Keys are read from FACTWALK_API_KEY and FACTWALK_READ_KEY."""
    from factwalk.api import Factwalk
    from factwalk.gateway import create_app
    from factwalk.serving import server
    from factwalk.serving.access import Access, keys_in

    if not run_jobs:
        _require_shared(db)
    access = Access(keys_in("FACTWALK_API_KEY"), keys_in("FACTWALK_READ_KEY"), rate_limit)
    server.require_key(host, access, "FACTWALK_API_KEY")
    workers = workers or fitting_workers()
    with Factwalk(db, workers=workers, parser=parser_url, extractor=extractor_url, grounder=grounder_url) as factwalk:
        factwalk.start()
        server.run(create_app(factwalk, access=access, run_jobs=run_jobs), host, port)


def worker(
    db: Database,
    host: Host = "127.0.0.1",
    port: Port = 8004,
    workers: ServerWorkers = None,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Run the jobs of a PostgreSQL store, beside any number of other workers. Its port has only probes and metrics."""
    from factwalk.api import Factwalk
    from factwalk.gateway import create_worker
    from factwalk.serving import server
    from factwalk.serving.access import Access, keys_in

    _require_shared(db)
    access = Access(keys_in("FACTWALK_SERVICE_KEY"))
    server.require_key(host, access, "FACTWALK_SERVICE_KEY")
    workers = workers or fitting_workers()
    with Factwalk(db, workers=workers, parser=parser_url, extractor=extractor_url, grounder=grounder_url) as factwalk:
        factwalk.start()
        server.run(create_worker(factwalk, access), host, port)


def _require_shared(db: str) -> None:
    if not (db.startswith("postgres") and "://" in db):
        raise BadParameter("separate workers need a postgresql:// store. With SQLite the server runs its own jobs.")
