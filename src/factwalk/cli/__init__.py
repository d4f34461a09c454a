"""The `factwalk` command. Its modules import what does the work only inside a command, so `--help` is instant."""

import os
import signal
import sys

import typer

from factwalk.cli import evaluate, extract, index, serve, store, teach, verdicts
from factwalk.cli.terminal import say
from factwalk.core.errors import FactwalkError
from factwalk.serving.resources import ONE_THREAD

app = typer.Typer(
    help="English documents in; facts out, named in a knowledge base's schema, with evidence and a confidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(extract.extract)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(store.export)
app.command()(teach.teach)
app.command()(teach.apply)
app.command()(evaluate.evaluate)
app.command()(verdicts.confirm)
app.command()(verdicts.reject)
app.command()(verdicts.withdraw)
app.add_typer(store.kb, name="kb")
app.add_typer(index.index, name="index")


def main() -> None:
    """Exits with 0 if all was done, 1 if anything failed, and 2 for a mistake in the command itself."""
    # By default this signal skips all closing, which leaves part of a SQLite store in its log file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    os.environ.update(ONE_THREAD)
    try:
        app(prog_name="factwalk")
    except FactwalkError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:
        say(f"{error.filename or 'output'}: {error.strerror or error}.")
        sys.exit(1)
