"""How far a denial, a question, a supposition or a plan reaches from the predicate that carries it.

It takes in the predicate's complements and the verbs that share its auxiliary. It never enters an apposition or a
relative clause, nor what a noun phrase merely takes for granted ("did not meet the CEO of Y").
"""

from collections.abc import Sequence

from factwalk.extractor.frames.marks import Key, Mark
from factwalk.extractor.syntax import PREMODIFIERS, SUBJECTS, VERBAL, Syntax
from factwalk.extractor.words import word_lists

_CUES = word_lists("cues")


def over_predicate(syntax: Syntax, predicate: int, key: Key, unless: Sequence[int] = ()) -> Mark:
    """The mark of a predicate and all that it governs."""
    tokens, spared = [predicate], [*unless, *_spliced_on(syntax, predicate)]
    for token in tokens:
        if ends_something(syntax, token):
            # Whoever will resign, or did not resign, as CEO is the CEO.
            spared += syntax.objects_of(token, "as")
        if key != "denied" and syntax.lemmas[token] in _CUES["moving"]:
            # Whoever may move from Y is in Y.
            spared += [origin for origin in syntax.objects_of(token, "from") if not syntax.objects_of(origin, "to")]
        tokens += {*_governed(syntax, token, key)}.difference(spared, tokens)
    return Mark(key, tokens=tokens, edges=[e for token in tokens for e in joint_subjects(syntax, token)], unless=spared)


def _spliced_on(syntax: Syntax, verb: int) -> list[int]:
    """The second clause of "X was not born in A, he was born in B", which the parser takes for the main one."""
    head = syntax.heads[verb]
    is_spliced = syntax.deps[verb] == "ccomp" and head > verb and syntax.lemmas[head] not in _CUES["reporting"]
    return [head] if is_spliced else []


def over_noun(syntax: Syntax, word: int, key: Key) -> Mark:
    """The mark of an adjective's noun: it holds between the noun and its modifiers, not for what its bearer does."""
    noun = syntax.phrase_head(word + 2 if syntax.lemma(word + 1) == "-" and syntax.lemma(word + 2) else word)
    if syntax.kind(noun) == "name":
        return _over_titles(syntax, word, noun, key)
    return over_role(syntax, noun, key)


def _over_titles(syntax: Syntax, word: int, noun: int, key: Key) -> Mark:
    """The titles up to the first person: in "former CEO X and chairman Y" the parser may hang them all on Y."""
    listed = (
        token for token in range(word + 1, noun) if _is_person(syntax, token) and syntax.lemma(token + 1) == "and"
    )
    bearer = next(listed, noun)
    titles = range(word + 1, syntax.mentions[syntax.headed[bearer]].first)
    edges = [*titles, *syntax.dependents(noun, "poss")] if titles else []
    spared = [*_origins(syntax, titles, titles), *range(bearer + 1, noun)]
    return Mark(key, edges=edges, ends=_terms(syntax, titles), unless=spared)


def over_role(syntax: Syntax, noun: int, key: Key) -> Mark:
    """The mark of "CEO" in "former president and CEO of Y": its term, its modifiers, and those that its list shares."""
    nouns = _sharing_modifier(syntax, noun)
    edges = [child for item in nouns for child in syntax.dependents(item, "prep", "poss", *PREMODIFIERS)]
    items = syntax.subtree(syntax.first_conjunct(noun), "conj")
    if key == "former" and _still_belongs(syntax, items, nouns):
        edges = []
    elif syntax.child(nouns[-1], "prep") is None:
        edges += [child for item in items for child in syntax.dependents(item, "prep") if child > max(items)]
    below = [token for child in edges if syntax.deps[child] in PREMODIFIERS for token in syntax.subtree(child)]
    mark = Mark(key, edges=edges, ends=_terms(syntax, nouns), unless=_origins(syntax, below, nouns))
    return _past_objects(syntax, mark, nouns)


def _still_belongs(syntax: Syntax, items: list[int], nouns: list[int]) -> bool:
    """Whether the list reads like "a member and former treasurer of Y"."""
    if items[0] in nouns or syntax.lemmas[items[0]] not in _CUES["belonging"]:
        return False
    own_object = any(link < nouns[0] for link in syntax.dependents(items[0], "prep"))
    words = syntax.lemmas[items[0] : nouns[-1] + 1]
    return not own_object and _CUES["leaders"].isdisjoint(words)


def _past_objects(syntax: Syntax, mark: Mark, nouns: list[int]) -> Mark:
    """Sorts out what the parser hung on Y in "former CEO of Y".

    The chairman in "and chairman of Z" and the next person of a list are spared. In "Formerly CEO of Y, X runs Z"
    the person bears the role, and what he does is spared.
    """
    objects = [item for noun in nouns for item in syntax.objects_of(noun, "of", "at", "for")]
    listed = [item for first in objects for item in syntax.subtree(first, "conj")[1:]]
    spared = [item for item in listed if syntax.kind(item) != "name" and syntax.child(item, "prep") is not None]
    places = [item for item in objects if not _is_person(syntax, item)]
    people = [item for place in places for item in syntax.subtree(place, "conj", "appos") if _is_person(syntax, item)]
    if people and syntax.deps[nouns[0]] in SUBJECTS:
        spared += [syntax.heads[nouns[0]], *syntax.dependents(people[0], "relcl", "acl", "appos", "conj")]
        return mark._replace(edges=[*mark.edges, people[0]], unless=[*mark.unless, *spared])
    if syntax.deps[nouns[0]] == "appos":
        spared += [person for person in people if syntax.deps[person] == "conj"]
    return mark._replace(unless=[*mark.unless, *spared])


def _is_person(syntax: Syntax, token: int) -> bool:
    return syntax.kind(token) == "name" and syntax.mentions[syntax.headed[token]].type == "PERSON"


def joint_subjects(syntax: Syntax, verb: int) -> list[int]:
    """The later names of "X and Y merged", whose pair is stated by a verb that is not on its path."""
    if syntax.pos[verb] not in VERBAL:
        return []
    subjects = [subject] if (subject := syntax.subject(verb)) is not None else []
    if syntax.tags[verb] == "VB" and syntax.pos[noun := syntax.heads[verb]] == "NOUN":
        subjects += syntax.dependents(noun, "poss", "nmod")  # "X and Y's plan to merge"
    others = [other for first in subjects for other in syntax.subtree(first, "conj")[1:]]
    return [other for other in others if syntax.pos[other] != "NOUN"]


def ends_something(syntax: Syntax, verb: int) -> bool:
    """Whether it is a verb like "resign"."""
    return syntax.pos[verb] == "VERB" and syntax.verb_word(verb) in _CUES["ending"]


def events_of(syntax: Syntax, token: int) -> list[int]:
    """The nouns like "merger" among a word's arguments."""
    nouns = syntax.dependents(token, "dobj", "nsubj", "nsubjpass") + syntax.objects_of(token, "for", "of", "on", "in")
    return [noun for noun in nouns if syntax.lemmas[noun] in _CUES["events"]]


def _governed(syntax: Syntax, token: int, key: Key) -> list[int]:
    found = syntax.roles(token) + events_of(syntax, token) if syntax.pos[token] in VERBAL else []
    for child in syntax.children[token]:
        dep = syntax.deps[child]
        if (
            dep in ("xcomp", "acomp")
            or (dep == "ccomp" and child > token and syntax.lemmas[token] not in _CUES["factive"])
            or (dep == "conj" and _shares_modality(syntax, token, child, key))
            or (dep == "advcl" and child > token and _is_bare(syntax, child) and syntax.tags[child] in ("VB", "VBG"))
        ):
            found.append(child)
    return found


def _shares_modality(syntax: Syntax, first: int, second: int, key: Key) -> bool:
    """ "will buy and run Y" does; "was not born in A but lives in B" and "never married and lived in B" do not."""
    joiners = {syntax.lemmas[word] for word in syntax.dependents(first, "cc") if word < second}
    if joiners & _CUES["corrections"]:
        return False
    if syntax.pos[second] not in VERBAL or joiners & {"or", "nor"}:
        return True
    if syntax.child(first, "mark") is not None and key != "planned":
        return True
    finite = syntax.tags[second] in ("VBD", "VBZ") or syntax.child(second, "aux", "auxpass") is not None
    return _is_bare(syntax, second) and (syntax.tags[second] == "VB" or not (finite or key == "denied"))


def _is_bare(syntax: Syntax, verb: int) -> bool:
    return syntax.child(verb, "nsubj", "nsubjpass", "mark") is None


def _sharing_modifier(syntax: Syntax, noun: int) -> list[int]:
    """A noun and those after it in its list that its adjective reaches: not "former judge and a poet"."""
    nouns = [noun]
    for item in syntax.subtree(noun, "conj")[1:]:
        own_object = any(child < item for child in syntax.dependents(nouns[-1], "prep"))
        present = any(syntax.lemmas[word] in _CUES["present"] for word in range(nouns[-1], item))
        if own_object or present or syntax.child(item, "det", "poss") is not None or syntax.kind(item) == "name":
            break
        nouns.append(item)
    return nouns


def _terms(syntax: Syntax, tokens: Sequence[int]) -> list[int]:
    return [syntax.headed[token] for token in tokens if syntax.kind(token) == "term"]


def _origins(syntax: Syntax, modifiers: Sequence[int], nouns: Sequence[int]) -> list[int]:
    """The demonyms among the modifiers: a former Kenyan athlete is still Kenyan."""
    if any(syntax.lemmas[noun] in _CUES["offices"] for noun in nouns):
        return []
    return [word for word in modifiers if syntax.kind(word) == "name" and syntax.mentions[syntax.headed[word]].value]
