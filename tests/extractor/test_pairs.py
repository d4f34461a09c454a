import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwalk.core.candidates import FIRST_SIDE, SECOND_SIDE, TOP, Candidates
from factwalk.core.facts import context_of
from factwalk.core.stages import Task
from factwalk.extractor import pair_batch
from factwalk.extractor.pairs import PAIRS_PER_TOKEN
from factwalk.extractor.salient import salient_pairs
from tests.extractor.cases import words_of
from tests.extractor.sentences import any_sentence, build

EXAMPLE = build(
    "Lucille/NNP/compound/1 Clifton/NNP/nsubjpass/10 ,/,/punct/1 whom/WP/dobj/5 he/PRP/nsubj/5 married/VB/relcl/1 "
    "in/IN/prep/5 1958/CD/pobj/6 ,/,/punct/1 was/AUX/auxpass/10 born/VB/ROOT/10 in/IN/prep/10 1936/CD/pobj/11",
    (0, 2, "name", "PERSON", "lucille"),
    (3, 4, "pronoun", "PERSON", "lucille"),
    (4, 5, "pronoun", "PERSON"),
    (7, 8, "literal", "DATE"),
    (12, 13, "literal", "DATE"),
)
quick = settings(derandomize=True, deadline=None, max_examples=150)


def pair_mentions(sentence):
    return pair_batch([sentence])[0]


def named(sentence, candidates):
    return [tuple(words_of(sentence, end) for end in pair) for pair in candidates.pairs]


def test_the_paper_keeps_three_pairs_with_their_roles_and_weights():
    found = salient_pairs(EXAMPLE)
    pairs = named(EXAMPLE, found)
    assert set(pairs) == {("Lucille Clifton", "1936"), ("1958", "he"), ("he", "Lucille Clifton")}
    assert context_of(EXAMPLE, found, pairs.index(("he", "Lucille Clifton"))) == {"married": 1, "in": 0.6, "born": 0.27}


def test_the_default_drops_only_one_entity_twice_and_two_values():
    pairs = set(map(frozenset, named(EXAMPLE, pair_mentions(EXAMPLE))))
    assert len(pairs) == 8
    assert not pairs & {frozenset({"Lucille Clifton", "whom"}), frozenset({"1958", "1936"})}


def test_only_a_name_pairs_with_a_name_inside_it():
    tokens = "University/NNP/ROOT/0 of/IN/prep/0 Leeds/NNP/pobj/1"
    nested = build(tokens, (0, 3, "name", "ORGANIZATION"), (2, 3, "name", "GPE"), (0, 1, "term", "CONCEPT"))
    assert set(named(nested, pair_mentions(nested))) == {("University of Leeds", "Leeds"), ("Leeds", "University")}
    assert named(nested, salient_pairs(nested)) == []


@pytest.mark.parametrize(("short", "pairs"), [("UN", 1), ("Nations", 0)])
def test_two_names_of_one_entity_pair_unless_one_is_part_of_the_other(short, pairs):
    tokens = f"United/NNP/compound/1 Nations/NNP/ROOT/1 {short}/NNP/appos/1"
    sentence = build(tokens, (0, 2, "name", "ORGANIZATION", "un"), (2, 3, "name", "ORGANIZATION", "un"))
    assert len(pair_mentions(sentence).pairs) == pairs


@pytest.mark.parametrize("length", [15, 90])
def test_a_long_list_keeps_each_item_with_the_subject(length):
    items = [f"N{n}/NNP/{'conj' if n else 'dobj'}/{2 * n or 1} ,/,/punct/{2 + 2 * n}" for n in range(length)]
    names = [(token, token + 1, "name", "ORGANIZATION") for token in range(0, 2 * length + 1, 2)]
    sentence = build(" ".join(["Acme/NNP/nsubj/1 owns/VB/ROOT/1", *items]), *names)
    pairs = named(sentence, pair_mentions(sentence))
    assert {("Acme", f"N{n}") for n in range(length)} <= set(pairs)
    assert len(pairs) <= PAIRS_PER_TOKEN * len(sentence.words)


def lineage(sentence, token):
    return [token] if sentence.heads[token] == token else [token, *lineage(sentence, sentence.heads[token])]


@quick
@given(any_sentence(), st.sampled_from([pair_mentions, salient_pairs]))
def test_each_pair_is_there_once_with_its_path_and_weights(sentence, method):
    found = method(sentence)
    assert len(set(map(frozenset, found.pairs.tolist()))) == len(found.pairs)
    for row, pair in enumerate(found.pairs):
        first, second = (sentence.mentions[end] for end in pair)
        up, down = lineage(sentence, first.head), lineage(sentence, second.head)
        top = next(token for token in up if token in down)
        path = dict.fromkeys(up[: up.index(top)], FIRST_SIDE) | dict.fromkeys(down[: down.index(top)], SECOND_SIDE)
        assert {token: side for token, side in enumerate(found.path[row]) if side} == path | {top: TOP}
        assert first.entity is None or first.entity != second.entity or first.kind == second.kind == "name"
        assert ((found.weights[row] >= 0) & (found.weights[row] <= 1)).all()
        inside = np.r_[first.first : first.stop, second.first : second.stop]
        assert not found.weights[row, inside].any()
        assert not found.phrase[row, inside].any()


@quick
@given(sentences=st.lists(any_sentence(), max_size=6))
def test_any_tree_gives_the_same_alone_in_a_batch_and_over_the_wire(extractor, sentences):
    together = [found.model_dump_json() for found in extractor.extract(sentences, Task())]
    assert together == [extractor.extract([sentence], Task())[0].model_dump_json() for sentence in sentences]
    assert together == [Candidates.model_validate_json(sent).model_dump_json() for sent in together]
