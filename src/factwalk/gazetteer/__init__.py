"""Places, what contains them, and demonyms."""

from factwalk.gazetteer.lookup import Place, containers, demonym, find, places

__all__ = ["Place", "containers", "demonym", "find", "places"]
