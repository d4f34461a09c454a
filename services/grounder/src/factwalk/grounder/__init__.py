"""The third stage: names each pair's relation in a schema."""

from factwalk.grounder.stage import Grounder

__all__ = ["Grounder"]
