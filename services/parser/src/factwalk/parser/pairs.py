"""What the ranker is told of a third-person anaphor, and of how each candidate stands to it."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from factwalk.parser.candidates import Anaphor, Candidates
from factwalk.parser.chains import Chain
from factwalk.parser.cues import Traits, count, share, verb_class, word_class
from factwalk.parser.discourse import noun_type
from factwalk.parser.nouns import SUBJECTS
from factwalk.parser.ranker import Cues, Question

_IN_PHRASE = {"NOUN", "PROPN", "ADJ"}
_HEAD = attrgetter("head")
_APART: Cues = (None,) * 8
_OPPOSITES = {"male": "female", "female": "male", "thing": "nominal", "nominal": "thing", "plural": "nominal"}


class Pairing:
    """One anaphor, beside each of its candidates in turn."""

    def __init__(self, anaphor: Anaphor, traits: Traits) -> None:
        self._anaphor, self._traits, self._discourse = anaphor, traits, anaphor.discourse
        self._tokens = tokens = anaphor.discourse.tokens
        self._index, self._sentence = anaphor.index, tokens.sentence_of[anaphor.index]
        self._above = [anaphor.index, *tokens.ancestors(anaphor.index)]
        self._block, self._governor = tokens.block(anaphor.index), verb_class(tokens, tokens.heads[anaphor.index])
        clause = next((each for each in self._above if tokens.pos[each] in ("VERB", "AUX")), anaphor.index)
        self._position = f"{anaphor.form} {tokens.deps[clause]}"
        parts = [part for child in tokens.children[clause] for part in (child, *tokens.children[child])]
        # The part that each entity has in the anaphor's own clause.
        self._fellows = {self._discourse.chain_at.get(part): tokens.deps[part] for part in parts}
        self._possessed = self._discourse.named_as(tokens.heads[anaphor.index]) if anaphor.form == "poss" else None
        subjects = (tokens.child(verb, *SUBJECTS) for verb in self._above[1:])
        # The subjects of the clauses that hold the anaphor, the innermost first.
        self._subjects = [self._discourse.chain_at.get(each) for each in subjects if each not in (None, anaphor.index)]

    def question(self, candidates: Candidates) -> Question:
        """The cues of the anaphor and of each candidate."""
        traits = self._traits
        rows = [
            standing
            + traits.entity(chain)
            + traits.mention(head)
            + self._history(chain)
            + self._agreement(chain)
            + self._distance(chain, head)
            + self._tree(chain, head)
            for (chain, head), standing in zip(candidates.items(), self._standings(candidates), strict=True)
        ]
        return Question("antecedents", self._anaphor.span, candidates, self._own(), rows)

    def _own(self) -> Cues:
        anaphor, discourse, tokens, index = self._anaphor, self._discourse, self._tokens, self._index
        sort, form, first, governor = anaphor.sort, anaphor.form, anaphor.span.first, tokens.heads[index]
        below, predicate = {tokens.deps[child] for child in tokens.children[governor]}, tokens.child(governor, "attr")
        empty = tokens.lower[index] == "it" and not discourse.rules.refers(index)
        last, meant = discourse.latest.get(anaphor.kind, (None, None))
        return (
            (sort, form),
            (form, min(count(first - tokens.sentence(index).start), 6)),
            (form, tokens.deps[governor]),
            (tokens.deps[index], tokens.tags[governor]),
            (sort, empty, "ccomp" in below, "xcomp" in below, "acomp" in below, "attr" in below),
            (anaphor.span.type, first < index, tokens.child(index, "prep", "relcl", "acl") is not None),
            (anaphor.lemma, tokens.words[index].islower()) if sort == "nominal" else None,
            word_class(tokens, first - 1),
            word_class(tokens, index + 1),
            (sort, self._governor),
            (sort, self._position),
            predicate and (sort, noun_type(tokens.lemmas[predicate]), tokens.pos[predicate]),
            (sort, bool(discourse.quotations.around(index))),
            (min(self._sentence, 4), self._sentence == tokens.sentence_of[self._block.start]),
            last and (sort, min(self._sentence - tokens.sentence_of[last.head], 2), meant and meant.nameless),
        )

    def _standings(self, candidates: Candidates) -> Iterator[Cues]:
        """How each compares with its rivals in salience and nearness."""
        saliences = [self._discourse.salience(chain, self._sentence) for chain in candidates]
        ranked, nearer, sort = sorted(saliences, reverse=True), 0, self._anaphor.sort
        for (chain, head), salience in zip(candidates.items(), saliences, strict=True):
            rank = min(ranked.index(salience), 3) if salience else None
            yield (sort, rank), share(salience / (ranked[0] + 1e-9)), count(salience * 2), (sort, min(nearer, 4))
            nearer += head < self._index and bool(chain.mentions)

    def _history(self, chain: Chain) -> Cues:
        """Its roles in the last sentences, what it was last called, and how soon it is named."""
        discourse, anaphor, now, names = self._discourse, self._anaphor, self._sentence, chain.names
        numbers, weights, pronouns = self._tokens.sentence_of, discourse.weights, discourse.pronouns[chain][-3:]
        before = bisect_left(names, self._index, key=_HEAD)
        last, meant = discourse.latest.get(anaphor.kind, (None, None))
        other, opposite = discourse.latest.get(_OPPOSITES.get(anaphor.kind, ""), (None, None))
        following = min(numbers[names[before].head] - now, 3) if before < len(names) else None
        here, earlier = round(weights.get((chain, now), 0)), round(weights.get((chain, now - 1), 0))
        return (
            (here, anaphor.form),
            (anaphor.form, self._fellows.get(chain)),
            (earlier, anaphor.form, here > 0),
            (round(weights.get((chain, now - 2), 0)), earlier > 2),
            (anaphor.personal, count(len(discourse.history.get(chain, ())))),
            (count(before), before and min(now - numbers[names[before - 1].head], 4)),
            (following, following is not None and following < 2 and discourse.role(names[before].head)[0]),
            (anaphor.sort, pronouns.count(anaphor.kind), len(pronouns) - pronouns.count("nominal")),
            (min(now - numbers[last.head], 2), share(last.certainty)) if last and meant is chain else None,
            share(other.certainty) if other and opposite is chain else None,
            (anaphor.sort, anaphor.form == "subject", chain is discourse.topic, chain is discourse.heading),
        )

    def _agreement(self, chain: Chain) -> Cues:
        """Whether it is of the gender, type or kind that the anaphor asks for."""
        anaphor, discourse, sort = self._anaphor, self._discourse, self._anaphor.sort
        if sort == "personal":
            stated, suggested = discourse.genders(chain)
            words: Cues = stated and stated == anaphor.kind, suggested and suggested == anaphor.kind, " " in chain.name
        elif sort == "nominal":
            name = chain.name.lower()
            modifier = self._tokens.lower[anaphor.span.first] if anaphor.span.first < self._index else None
            words = anaphor.lemma in discourse.nouns[chain], anaphor.lemma in name, modifier and modifier in name
        else:
            words = chain.name[-1:] == "s", bool(discourse.nouns[chain])
        return (
            (sort, *words),
            (sort, anaphor.span.type, chain.type, bool(chain.names), bool(chain.mentions)),
            (sort, share(anaphor.fit(chain))),
            None if sort == "personal" else (anaphor.lemma if sort == "nominal" else self._governor, chain.type),
        )

    def _distance(self, chain: Chain, head: int) -> Cues:
        tokens, index, anaphor, role = self._tokens, self._index, self._anaphor, self._discourse.role(head)[0]
        away = -1 if head > index else min(self._sentence - tokens.sentence_of[head], 4)
        clause = min(self._subjects.index(chain), 2) if chain in self._subjects else None
        return (
            (anaphor.sort, away),
            (head > index, count(abs(index - head))),
            (role, min(away, 2), anaphor.form),
            (anaphor.form, clause, bool(self._subjects)),
            (self._position, role, away) if away < 2 else None,
            (head in self._block, min(away, 2)),
            share(self._discourse.certainty(head)),
        )

    def _tree(self, chain: Chain, head: int) -> Cues:
        """How the two are joined, if they share a sentence, and whether coreferee's rules allow it."""
        if self._tokens.sentence_of[head] != self._sentence:
            return _APART
        discourse, tokens, index = self._discourse, self._tokens, self._index
        above, form = self._above, self._anaphor.form
        node, theirs = discourse.role(head)[1], []
        while node not in above:
            theirs.append(tokens.deps[node])
            node = tokens.heads[node]
        ours = [tokens.deps[each] for each in above[: above.index(node)]]
        between = tokens.lower[min(head, index) + 1 : max(head, index)]
        ruled = form in ("object", "reflexive") and self._anaphor.kind != "nominal"
        return (
            (theirs[-1] if theirs else None, len(theirs) > 1, ours[-1] if ours else None, head > index),
            (min(len(theirs), 4), min(len(ours), 4), form),
            (min(between.count(","), 3), between.count('"') % 2, ";" in between),
            " ".join(between) if len(between) < 3 else None,
            (min(sum(tokens.pos[each] == "VERB" for each in above[: len(ours)]), 3), form, len(theirs) > 1),
            (*theirs[:3], "/", *ours[:3]) if len(theirs) + len(ours) < 6 else None,
            (chain is self._possessed, head > index and {*tokens.pos[index + 1 : head]} <= _IN_PHRASE, form),
            discourse.rules.verdict(index, head, chain.type == "PERSON") if ruled else None,
        )
