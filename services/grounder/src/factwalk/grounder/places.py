"""Tells cities, states and countries apart, and a town from its namesakes."""

from collections.abc import Sequence

from factwalk import gazetteer
from factwalk.core.parse import Mention, Sentence

_REGIONS = ("state", "province", "region", "prefecture", "oblast", "territory", "canton")
_NEITHER = ("county", "district", "parish", "empire", "kingdom", "union", "island", "islands", "valley", "area")


def place_kind(sentence: Sentence, index: int) -> str | None:
    """The kind of a mention's place. The place named next decides between namesakes: "New York, New York"."""
    mention = sentence.mentions[index]
    if mention.type != "GPE":
        return None
    namesakes = gazetteer.places(mention.value or mention.name)
    inside = _inside(namesakes, _holder(sentence, mention))
    if inside or namesakes:
        return (inside or namesakes)[0].kind
    # The gazetteer has every country and state, but not every village.
    last = mention.name.lower().split()[-1]
    return "state" if last in _REGIONS else None if last in _NEITHER or mention.kind != "name" else "city"


def place_in_full(sentence: Sentence, index: int) -> str | None:
    """A town or a district that is written with its state or country, as "Madison, Wisconsin"."""
    mention = sentence.mentions[index]
    if mention.type != "GPE" or mention.value or not (holder := _holder(sentence, mention)):
        return None
    namesakes = gazetteer.places(mention.name)
    listed = sentence.deps[holder.head] == "conj" or sentence.lemmas[holder.stop : holder.stop + 1] in (["and"], ["or"])
    within = not (namesakes or listed) or any(place.kind == "city" for place in _inside(namesakes, holder))
    return f"{mention.name}, {sentence.quote(holder)}" if within and sentence.words[mention.stop] == "," else None


def _holder(sentence: Sentence, mention: Mention) -> Mention | None:
    """The state or country that is named next."""
    following = (each for each in sentence.mentions if each.type == "GPE" and each.first == mention.stop + 1)
    return next((each for each in following if _wide_names(each)), None)


def _wide_names(mention: Mention) -> set[str]:
    return {place.name for place in gazetteer.places(mention.name) if place.kind != "city"}


def _inside(namesakes: Sequence[gazetteer.Place], holder: Mention | None) -> list[gazetteer.Place]:
    names = _wide_names(holder) if holder else set()
    return [place for place in namesakes if place.state in names] or [p for p in namesakes if p.country in names]
