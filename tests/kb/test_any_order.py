"""The knowledge base depends on the documents that it holds, and not on how it came by them."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factwalk.kb import derivation, facts, short_names, tables
from factwalk.kb.store import KnowledgeBase
from lab.kb.synthetic import extraction
from tests.kb.stores import empty, exported, follow, groups, listed

PEOPLE = [
    "P:Ada Voss",
    "P:Ada Voss:composer",
    "P:Ada Voss:footballer",
    "P:Ada K. Voss",
    "P:Voss",
    "P:Ben Orr",
    "P:Ben",
    "P:Cy Ware",
    "P:Benjamin Orr",
    "P:A. Voss",
    "P:Tim Cook",
    "P:Tim Cook:executive",
]
BODIES = ["O:Brisa Mills", "O:Brisa Mills Inc.", "O:Brisa Mills Ltd", "O:Brisa Mills=BMX", "O:BMX", "O:Brisa"]
PLACES = ["G:Chicago", "G:Illinois", "G:Lyon", "G:Zorbury", "G:Quell County", "G:Cambridge"]
DATES = ["D:1950", "D:1950-03", "D:1950-03-09", "D:1951", "D:1990-07-01", "D:2010-06-10"]
NAMES = {
    "wikidata": "wdt:P569 wdt:P570 wdt:P19 wdt:P26 wdt:P22 wdt:P3373 wdt:P571 wdt:P159 wdt:P108 wdt:P131",
    "tac-kbp": "per:date_of_birth per:date_of_death per:city_of_birth per:spouse per:parents per:siblings "
    "org:date_founded org:city_of_headquarters per:employee_or_member_of gpe:none",
}
ENDS = [(PEOPLE, DATES)] * 2 + [(PEOPLE, PLACES)] + [(PEOPLE, PEOPLE)] * 3
ENDS += [(BODIES, DATES), (BODIES, PLACES), (PEOPLE, BODIES), (PLACES, PLACES)]
QUALIFIERS = [None, None, None, {"from": "2001"}, {"until": "2005"}, {"former": True}, {"said_by": "Cy"}]
OPENINGS = [
    None,
    None,
    "violin concert tour " + "and the same long story told once more " * 3,
    "harbour ferry strike news",
]


def document(name, seed, schema):
    """The text depends on the seed alone, so one document can be stored in two schemas."""
    rng, relations = random.Random(seed), NAMES[schema].split()
    stated = [
        (
            rng.choice(ENDS[i][0]),
            relations[i],
            rng.choice(ENDS[i][1]),
            rng.choice([0.6, 0.9, 0.99]),
            rng.choice(QUALIFIERS),
        )
        for i in rng.choices(range(len(ENDS)), k=rng.randint(0, 6))
    ]
    return extraction(
        name, *stated, schema=schema, opening=rng.choice(OPENINGS), date=rng.choice([None, "2015-01-01", "2020-01-01"])
    )


def history(rng, seed):
    """Batches to store, and names to delete."""
    for _ in range(rng.randint(4, 14)):
        if rng.random() < 0.25:
            yield rng.choice("abcdefgh")
        else:
            names = rng.choices("abcdefgh", k=rng.randint(1, 3))
            yield [document(name, f"{seed} {name} {rng.randrange(3)}", rng.choice(list(NAMES))) for name in names]


def derived_rows(kb):
    """Every row but the feed's versions and its markers of what is gone."""
    names = ("entities", "statements", "signatures", "clusters", "cluster_names", "derivations", "results")
    with kb.database.reading() as tx:
        rows = {name: set(tx.execute(tables.metadata.tables[name].select())) for name in names}
        return rows | {"facts": {row[:-1] for row in tx.execute(tables.facts.select()) if row.standing != "gone"}}


@pytest.mark.parametrize("limit", [None, 2], ids=["usual limits", "every entity a hub"])
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 2**32))
def test_any_history_ends_as_loading_the_survivors_does(two_stores, monkeypatch, limit, seed):
    if limit:
        for module, name in ((facts, "WITNESSES"), (derivation, "MOST_PREMISES"), (short_names, "CROWD")):
            monkeypatch.setattr(module, name, limit)
    kb, fresh = map(empty, two_stores)
    rng, survivors, copy, cursor = random.Random(seed), {}, {}, None
    for step in history(rng, seed):
        if isinstance(step, list):
            kb.put(step)
            for item in step:
                kept = [old for old in survivors.get(item.document.id, []) if old.document.text == item.document.text]
                survivors[item.document.id] = [old for old in kept if old.task != item.task] + [item]
        elif survivors.pop(step, None):
            kb.delete(step)
        cursor = follow(kb, copy, cursor)
        assert copy == {relation.id: relation for relation in listed(kb, limit=1000)}
    remaining = [item for items in survivors.values() for item in items]
    fresh.put(rng.sample(remaining, len(remaining)))
    assert derived_rows(kb) == derived_rows(fresh)
    assert exported(kb, all=True) == exported(fresh, all=True)
    for item in remaining:
        for relation in item.result.relations:
            assert kb.relation(relation.id).relation == relation.relation


def test_writers_at_once_end_with_one_entity(new_location):
    location = new_location()
    batch = [extraction(name, ("P:Ada Voss", "dbo:employer", f"O:Mill {name}")) for name in "abcdef"]

    def store(item):
        with KnowledgeBase(location) as own:
            own.put([item])

    KnowledgeBase(location).close()
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(store, batch))
    with KnowledgeBase(location) as kb:
        assert groups(kb, batch, "Ada Voss") == ["abcdef"]
