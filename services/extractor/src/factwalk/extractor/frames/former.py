"""Finds what no longer holds, and what still does. Each reader takes one kind of cue at one token."""

from collections.abc import Container, Iterator

from factwalk.extractor.frames.marks import Mark, by_cue, read_cues
from factwalk.extractor.frames.scope import ends_something, joint_subjects, over_noun, over_role
from factwalk.extractor.syntax import NOMINAL, VERBAL, Syntax
from factwalk.extractor.words import word_lists

_CUES = word_lists("cues")


def former_marks(syntax: Syntax, unreal: Container[int]) -> list[Mark]:
    """The marks of what is over, and with the value False of what is said to hold now. Where both reach, it is over.

    Nothing has ended through a verb that is `unreal`: denied, planned or the like.
    """
    endings = read_cues(syntax, _ENDING_READERS, unreal)
    past = read_cues(syntax, _PRESENT_READERS) + read_cues(syntax, _PAST_READERS, unreal)
    return past + endings + [mark._replace(key="ended") for mark in endings]


def over_state(syntax: Syntax, word: int) -> Mark:
    """`former` for whatever a verb or a noun states."""
    if syntax.pos[word] in NOMINAL and syntax.kind(word) != "name":
        return over_role(syntax, word, "former")
    nouns, onward = syntax.roles(word), syntax.dependents(word, "xcomp", "acomp")
    # The clause in "was once a judge who lives in Y" has a time of its own.
    spared = [clause for noun in nouns for clause in syntax.dependents(noun, "relcl", "acl")]
    spared += other_times(syntax, word, "later_times") + _companions(syntax, word)
    if ends_something(syntax, word):
        # "left Y for Z" and "left Y to join Z" end the time at Y alone.
        spared += syntax.objects_of(word, "for", "to", "under") + [verb for verb in onward if syntax.tags[verb] == "VB"]
        posts = syntax.objects_of(word, "from") + syntax.dependents(word, "dobj")
        nouns += [post for post in posts if syntax.kind(post) != "name"]
    roles = [over_role(syntax, noun, "former") for noun in nouns]
    return Mark(
        "former",
        tokens=[word, *onward],
        edges=joint_subjects(syntax, word) + [edge for role in roles for edge in role.edges],
        ends=[end for role in roles for end in role.ends],
        unless=spared + [token for role in roles for token in role.unless],
    )


def other_times(syntax: Syntax, verb: int, cues: str = "other_times") -> list[int]:
    """The clauses in "worked for Y before joining Z", and the phrase in "ran Y until its sale to Z"."""
    links = [link for link in syntax.children[verb] if syntax.lemmas[link] in _CUES[cues]]
    below = [word for link in links for word in syntax.subtree(link, "prep", "pobj", "pcomp")[1:]]
    return [word for word in below if syntax.kind(word) != "literal" and syntax.deps[word] != "prep"]


def _companions(syntax: Syntax, verb: int) -> list[int]:
    """Whoever "lived in Y with her husband" may have him still."""
    if ends_something(syntax, verb):
        return []
    nouns = [noun for first in syntax.objects_of(verb, "with") for noun in syntax.subtree(first, "conj", "compound")]
    return [syntax.phrase_head(noun) for noun in nouns if syntax.lemmas[noun] in _CUES["lasting"]]


def over_origins(syntax: Syntax, verb: int) -> Mark:
    """`former` for what a verb leads away from. In "from A to B" the parser may hang B on A."""
    origins = [origin for origin in syntax.objects_of(verb, "from") if syntax.kind(origin) != "literal"]
    goals = [goal for origin in origins for goal in syntax.objects_of(origin, "to", "for")]
    return Mark("former", edges=origins, unless=goals)


def host_of(syntax: Syntax, token: int) -> int | None:
    """The verb or common noun that a phrase of time belongs to, though the parser hung it on a name or a date."""
    for above in syntax.ancestors(syntax.heads[token]):
        if syntax.pos[above] in VERBAL and syntax.deps[above] != "prep":
            return above
        common = syntax.pos[above] in NOMINAL and syntax.kind(above) not in ("name", "literal")
        if common and syntax.deps[above] in ("appos", "ROOT", "nsubj", "nsubjpass", "conj"):
            return above
    return None


def is_over(syntax: Syntax, host: int) -> bool:
    """Whether an "until" lies in the past. Not in "is CEO until", "was appointed until" or "did not marry until"."""
    if syntax.pos[host] not in VERBAL:
        verb = syntax.heads[syntax.first_conjunct(host)]
        return syntax.pos[verb] not in VERBAL or syntax.deps[host] != "conj" or is_over(syntax, verb)
    if syntax.child(host, "neg") is not None or syntax.verb_word(host) in _CUES["starting"]:
        return False
    perfect = any(syntax.lemmas[word] == "have" for word in syntax.dependents(host, "aux"))
    return syntax.tense(host) in ("VBD", "") or (perfect and syntax.tense(host) != "MD")


def _adjective(syntax: Syntax, word: int) -> Iterator[Mark]:
    before_noun = syntax.heads[word] > word and syntax.pos[syntax.heads[word]] in NOMINAL
    modifies = syntax.lemma(word + 1) == "-" or (before_noun and syntax.lemma(word - 1) != "and")
    if syntax.sentence.words[word].lower() in _CUES["former_adjectives"] and (modifies or syntax.deps[word] == "amod"):
        yield over_noun(syntax, word, "former")


def _adverb(syntax: Syntax, word: int) -> Iterator[Mark]:
    repeats = syntax.lemma(word + 1 + (syntax.lemma(word + 1) == "a")) in _CUES["repeats"]
    if (item := _next_item(syntax, word)) is not None:
        yield Mark("former", ends=[item])
    elif syntax.deps[word] == "advmod" and not repeats and syntax.lemma(word + 1) != "from":
        yield over_state(syntax, syntax.heads[word])


def _next_item(syntax: Syntax, adverb: int) -> int | None:
    """In "known as A and, previously, B" the adverb speaks of B alone."""
    joiner = syntax.lemma(adverb - 1 - (syntax.lemma(adverb - 1) == ","))
    if joiner not in ("and", "or") or syntax.heads[adverb] > adverb:
        return None
    first = adverb + 1 + (syntax.lemma(adverb + 1) == ",")
    first += syntax.lemma(first) in ("as", "the")
    names = [
        index for index, mention in enumerate(syntax.mentions) if mention.first == first and mention.kind == "name"
    ]
    return max(names, key=lambda index: syntax.mentions[index].stop, default=None)


def _no_longer(syntax: Syntax, word: int) -> Iterator[Mark]:
    if syntax.lemma(word - 1) in ("no", "any") and (host := host_of(syntax, word)) is not None:
        yield over_state(syntax, host)


def _used_to(syntax: Syntax, word: int) -> Iterator[Mark]:
    if syntax.tags[word] == "VBD" and syntax.lemma(word + 1) == "to":
        yield over_state(syntax, syntax.heads[word + 1])


def _ending(syntax: Syntax, verb: int) -> Iterator[Mark]:
    if ends_something(syntax, verb) and _has_happened(syntax, verb):
        yield over_state(syntax, verb)


def _has_happened(syntax: Syntax, verb: int) -> bool:
    """ "resigned", a headline's "resigns" and "after resigning"; not "is resigning"."""
    done = syntax.tags[verb] in ("VBD", "VBN", "VBZ") or syntax.deps[verb] == "pcomp" or syntax.tense(verb) == "VBD"
    return done and syntax.deps[verb] != "amod"


def _displacing(syntax: Syntax, verb: int) -> Iterator[Mark]:
    """ "X succeeded Y as CEO of Z" ends the time of Y alone."""
    passive = syntax.child(verb, "dobj") is None
    if syntax.pos[verb] != "VERB" or syntax.verb_word(verb) not in _CUES["displacing"]:
        return
    if _has_happened(syntax, verb) and (not passive or syntax.tags[verb] == "VBN"):
        others = syntax.objects_of(verb, "by") if passive else [syntax.subject(verb)]
        successors = [other for other in others if other is not None and syntax.lemmas[verb] in _CUES["succeeding"]]
        yield Mark("former", tokens=[verb], unless=successors)


def _moving(syntax: Syntax, verb: int) -> Iterator[Mark]:
    if _has_happened(syntax, verb):
        yield over_origins(syntax, verb)


def _is_past(syntax: Syntax, verb: int) -> bool:
    """Reported speech puts the present in the past ("said she was CEO"), and "since" reaches up to it."""
    if syntax.deps[verb] == "pcomp":
        return syntax.lemmas[syntax.heads[verb]] == "after"
    if syntax.deps[verb] in ("aux", "auxpass", "amod") or syntax.tags[verb] not in ("VBD", "VBN"):
        return False
    reported = "ccomp" in syntax.deps and any(syntax.deps[above] == "ccomp" for above in syntax.ancestors(verb))
    return syntax.tense(verb) == "VBD" and not reported and not syntax.objects_of(verb, "since")


def _past_state(syntax: Syntax, verb: int) -> Iterator[Mark]:
    """ "worked for Y" and "led Y", but not "led Y to victory"."""
    lemma = syntax.lemmas[verb]
    words = [lemma, *(f"{lemma}_{syntax.lemmas[word]}" for word in syntax.children[verb])]
    if not _CUES["states"].isdisjoint(words) and "lead_to" not in words and _is_past(syntax, verb):
        yield over_state(syntax, verb)


def _past_post(syntax: Syntax, verb: int) -> Iterator[Mark]:
    """ "was CEO of Y": a post is held somewhere, unlike the trades in "was a Norwegian architect and painter"."""
    if syntax.tags[verb] in ("VBZ", "VBP") or syntax.deps[verb] == "auxpass" or not _is_past(syntax, verb):
        return
    if _is_at_organization(syntax, verb) and syntax.roles(verb):
        yield over_state(syntax, verb)
    for noun in syntax.roles(verb):
        items = syntax.subtree(noun, "conj")
        held = [item for item in items if syntax.objects_of(item, "of", "at", "for") or syntax.dependents(item, "poss")]
        trades = any(syntax.lemmas[word] in ("a", "an") for word in syntax.children[noun])
        for post in held if trades or not held else items:
            if syntax.lemmas[post] not in _CUES["lasting"]:
                yield over_role(syntax, post, "former")


def _is_at_organization(syntax: Syntax, verb: int) -> bool:
    """ "Y, where she was CEO" names the post's place outside its clause."""
    place = syntax.headed.get(syntax.heads[verb])
    where = any(syntax.lemmas[word] == "where" for word in syntax.children[verb])
    return where and place is not None and syntax.mentions[place].type == "ORGANIZATION"


def _spell(syntax: Syntax, noun: int) -> Iterator[Mark]:
    """ "spent years at Y", "held the post of" and "joined Z after years at Y"; not "was promoted after years"."""
    head = syntax.heads[noun]
    if syntax.deps[noun] == "dobj" and syntax.lemmas[head] in _CUES["passing"] and _is_past(syntax, head):
        yield over_state(syntax, head)
        yield over_role(syntax, noun, "former")
    elif syntax.lemmas[head] in ("after", "follow", "following"):
        verb = syntax.heads[head]
        if (syntax.lemmas[verb] in _CUES["moving"] or ends_something(syntax, verb)) and _has_happened(syntax, verb):
            yield Mark("former", edges=syntax.dependents(noun, "prep"), unless=syntax.dependents(verb, "dobj"))


def _until(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "until her death", "until recently" and "until 2003" alike. A post may end and its employment go on."""
    if (host := host_of(syntax, word)) is not None and is_over(syntax, host):
        yield (mark := over_state(syntax, host))
        if syntax.pos[host] in VERBAL and not syntax.roles(host):
            yield mark._replace(key="ended")


def _present(syntax: Syntax, word: int) -> Iterator[Mark]:
    """ "currently works for" and "the current CEO of"; not "now lived in" or "is now known as a founder of"."""
    head = syntax.heads[word]
    if syntax.deps[word] == "amod":
        yield over_noun(syntax, word, "former")._replace(value=False)
    elif syntax.pos[head] in VERBAL and syntax.tense(head) in ("VBZ", "VBP") and _is_state(syntax, head):
        state = over_state(syntax, head)
        yield state._replace(value=False, unless=[*state.unless, *other_times(syntax, head)])


def _is_state(syntax: Syntax, verb: int) -> bool:
    return syntax.lemmas[verb] in _CUES["going_on"] and syntax.child(verb, "neg") is None


_PRESENT_READERS = by_cue([(_CUES["present_adjectives"] | _CUES["present_adverbs"], _present)])
_ENDING_READERS = by_cue(
    [
        ({"long", "longer"}, _no_longer),
        (_CUES["ending"], _ending),
        (_CUES["displacing"], _displacing),
        (_CUES["moving"], _moving),
    ]
)
_PAST_READERS = by_cue(
    [
        (_CUES["former_adjectives"] | _CUES["ending"] | _CUES["displacing"], _adjective),
        (_CUES["former_adverbs"], _adverb),
        ({"use"}, _used_to),
        (_CUES["states"], _past_state),
        ({"be"}, _past_post),
        (_CUES["spells"], _spell),
        ({"until", "till"}, _until),
    ]
)
