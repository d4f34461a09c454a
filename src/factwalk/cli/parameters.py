"""The options that several commands share."""

from typing import Annotated

from typer import Option

Database = Annotated[
    str, Option("--db", envvar="FACTWALK_DB", metavar="PATH|URL", help="A SQLite file or a PostgreSQL URL.")
]
Workers = Annotated[
    int, Option(envvar="FACTWALK_WORKERS", min=1, help="Processes that run the stages, each on one core.")
]
ServerWorkers = Annotated[
    int | None,
    Option(envvar="FACTWALK_WORKERS", min=1, help="Processes that run the stages. By default one a core, up to 4."),
]
ParserUrl = Annotated[str | None, Option(envvar="FACTWALK_PARSER_URL", help="Call this parser service.")]
ExtractorUrl = Annotated[str | None, Option(envvar="FACTWALK_EXTRACTOR_URL", help="Call this extractor service.")]
GrounderUrl = Annotated[str | None, Option(envvar="FACTWALK_GROUNDER_URL", help="Call this grounder service.")]
