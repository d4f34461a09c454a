"""Tells cities, states and countries apart, and a town from its namesakes."""

from factwalk import gazetteer
from factwalk.core.parse import Mention, Sentence

_REGIONS = ("state", "province", "region", "prefecture", "oblast", "territory", "canton")
_NEITHER = ("county", "district", "parish", "empire", "kingdom", "union", "island", "islands", "valley", "area")


def place_kind(sentence: Sentence, index: int) -> str | None:
    """The kind of a mention's place. A place named beside it decides between namesakes: "New York, New York"."""
    mention = sentence.mentions[index]
    if mention.type != "GPE":
        return None
    if kind := _kind_as_holder(sentence, mention):
        return kind
    holder = _holder(sentence, mention)
    if place := gazetteer.find(mention.value or mention.name, [holder.name] if holder else []):
        return place.kind
    # The gazetteer has every country and state, but not every village.
    last = mention.name.lower().split()[-1]
    return "state" if last in _REGIONS else None if last in _NEITHER or mention.kind != "name" else "city"


def place_in_full(sentence: Sentence, index: int) -> str | None:
    """A town or a district that is written with its state or country, as "Madison, Wisconsin"."""
    mention = sentence.mentions[index]
    if mention.type != "GPE" or mention.value or not (holder := _holder(sentence, mention)):
        return None
    namesakes, inside = gazetteer.places(mention.name), gazetteer.inside(mention.name, [holder.name])
    listed = sentence.deps[holder.head] == "conj" or sentence.lemmas[holder.stop : holder.stop + 1] in (["and"], ["or"])
    within = not (namesakes or listed) or any(place.kind == "city" for place in inside)
    return f"{mention.name}, {sentence.quote(holder)}" if within and sentence.words[mention.stop] == "," else None


def _kind_as_holder(sentence: Sentence, mention: Mention) -> str | None:
    """The town before it tells a state from a country of that name: "Athens, Georgia" and "Tbilisi, Georgia"."""
    before = next((each for each in sentence.mentions if each.type == "GPE" and each.stop + 1 == mention.first), None)
    if before and sentence.words[before.stop] == "," and (towns := gazetteer.inside(before.name, [mention.name])):
        named = gazetteer.places(mention.name)
        return next((place.kind for place in gazetteer.containers(towns[0]) if place in named), None)
    return None


def _holder(sentence: Sentence, mention: Mention) -> Mention | None:
    """The state or country that is named next."""
    following = (each for each in sentence.mentions if each.type == "GPE" and each.first == mention.stop + 1)
    return next((each for each in following if any(p.kind != "city" for p in gazetteer.places(each.name))), None)
