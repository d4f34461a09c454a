"""`factwalk index build`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from factwalk.cli.terminal import progress, say

index = Typer(help="The relation-embedding index of --method paper.", no_args_is_help=True)


@index.command()
def build(
    ontology: Annotated[Path, Argument(help="An RDF file with properties, their domains and their ranges.")],
    triples: Annotated[list[Path], Argument(help="N-Triples files of any size, plain, .gz or .bz2.")],
    output: Annotated[Path, Option(help="The index to write, an .npz file.")],
    schema_output: Annotated[Path | None, Option(help="Also write the ontology as a schema, a .json file.")] = None,
) -> None:
    """Build an index from your own ontology and triples. To use it, set FACTWALK_INDEX to its path."""
    from factwalk.api.indexing import write_index

    with progress("triples") as show:
        relations, used = write_index(ontology, triples, output, schema_output, show)
    say(f"wrote {output}: {relations:,} relations, from {used:,} triples.")
