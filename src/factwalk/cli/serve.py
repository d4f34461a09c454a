"""`factwalk serve`."""

from typing import Annotated

from typer import Option

from factwalk.cli.parameters import Database, ExtractorUrl, GrounderUrl, ParserUrl, Workers
from factwalk.cli.terminal import say


def serve(
    host: Annotated[str, Option(envvar="FACTWALK_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(envvar="FACTWALK_PORT", min=0, max=65535)] = 8000,
    db: Database = "factwalk.db",
    workers: Workers = 1,
    parser_url: ParserUrl = None,
    extractor_url: ExtractorUrl = None,
    grounder_url: GrounderUrl = None,
) -> None:
    """Run the HTTP API. Its documentation is at /docs."""
    import uvicorn

    from factwalk.api import Factwalk
    from factwalk.gateway import create_app, is_loopback

    if not is_loopback(host):
        say(f"whoever can reach {host} can read and change the knowledge base: there is no authentication.")
    with Factwalk(db, workers=workers, parser=parser_url, extractor=extractor_url, grounder=grounder_url) as factwalk:
        factwalk.start()
        # The access log would hold the names that callers search for.
        uvicorn.run(create_app(factwalk, local_only=is_loopback(host)), host=host, port=port, access_log=False)
