"""Tells cities, states and countries apart, for schemas that name them differently."""

from factwalk import gazetteer
from factwalk.core.parse import Sentence

_REGIONS = ("state", "province", "region", "prefecture", "oblast", "territory", "canton")
_NEITHER = ("county", "district", "parish", "empire", "kingdom", "union", "island", "islands", "valley", "area")


def place_kind(sentence: Sentence, index: int) -> str | None:
    """The kind of a mention's place. The place named next decides between namesakes: "New York, New York"."""
    mention = sentence.mentions[index]
    if mention.type != "GPE":
        return None
    around = [m.name for m in sentence.mentions if m.type == "GPE" and m.first == mention.stop + 1]
    namesakes = gazetteer.places(mention.value or mention.name)
    holders = {place.name for name in around for place in gazetteer.places(name) if place.kind != "city"}
    inside = [place for place in namesakes if place.state in holders] or [p for p in namesakes if p.country in holders]
    if inside or namesakes:
        return (inside or namesakes)[0].kind
    # The gazetteer has every country and state, but not every village.
    last = mention.name.lower().split()[-1]
    return "state" if last in _REGIONS else None if last in _NEITHER or mention.kind != "name" else "city"
