"""The relation-embedding index: what a knowledge base's triples say of each of its relations."""

import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from factwalk.core.errors import BadInputError, UnavailableError
from factwalk.core.kinds import ENTITY_TYPES
from factwalk.core.schema import RelationType, Schema

SHIPPED = Path(__file__).with_name("dbpedia.npz")


@dataclass(frozen=True)
class RelationIndex:
    """One row for each relation."""

    names: NDArray[np.str_]
    labels: NDArray[np.str_]
    counts: NDArray[np.int64]
    """How many triples it has."""
    translations: NDArray[np.float16]
    """(relations, width) the mean of head minus tail over those triples; zeros without any."""
    signatures: NDArray[np.float32]
    """(relations, 2, types) Eq. 11, for the subject and the object."""

    def save(self, path: Path) -> None:
        """Writes one .npz file. An index that was there stays until the new one is whole."""
        partial = path.with_name(f"{path.name}.partial")
        try:
            with partial.open("wb") as file:
                np.savez_compressed(file, **vars(self))
            partial.replace(path)
        except OSError as error:
            raise BadInputError(f"Cannot write the index {path}: {error.strerror}.") from None

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads what `save` wrote. A bad file is a fault of the deployment, not of the document being read."""
        try:
            with path.open("rb") as file:
                arrays = np.load(file)
                index = cls(**{field.name: arrays[field.name] for field in fields(cls)})
        except OSError as error:
            raise UnavailableError(f"Cannot read the index {path}: {error.strerror}. Check FACTWALK_INDEX.") from None
        except (ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error):
            index = None
        if index is None or index.signatures.shape != (len(index.names), 2, len(ENTITY_TYPES)):
            raise UnavailableError(f"{path} is no relation index. Make one with `factwalk index build`.")
        return index

    def schema(self, name: str) -> Schema:
        """A schema of all its relations, for an ontology that has no built-in one."""
        rows = zip(self.names.tolist(), self.labels.tolist(), strict=True)
        relations = (RelationType(name=relation, aliases=(label,) if label else ()) for relation, label in rows)
        return Schema(name=name, relations=tuple(relations))
