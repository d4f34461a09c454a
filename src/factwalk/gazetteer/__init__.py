"""Places, what contains them, and demonyms."""

from factwalk.gazetteer.lookup import Place, containers, demonym, find, inside, places

__all__ = ["Place", "containers", "demonym", "find", "inside", "places"]
