"""Times storing a document and each query, at ten thousand relations and at a million.

python -m lab.kb.scale --folder FOLDER [--relations 1000000]

The two SQLite files stay in the folder, and a second run uses them again. Times are CPU time.
"""

import argparse
import gc
import random
import statistics
import sys
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from typing import Any

from sqlalchemy import event, func, select

from factwalk.kb import tables
from factwalk.kb.paging import cursor_for
from factwalk.kb.store import KnowledgeBase
from factwalk.kb.views import EntityQuery, Extraction, Paging, RelationQuery
from lab.kb.synthetic import extraction

SMALL, BATCH, TRIALS, PAGE = 10_000, 3000, 30, 20
HUB_PEOPLE, HUB_BODIES, HUB_PLACES = ("Odile Marchetti", "Tomas Brandvold"), ("Kestrel Holdings",), ("Varnmouth",)
"""Each is named in a tenth of all documents. None is in a reference KB, so all of them go through clustering."""
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def _word(rng: random.Random, syllables: int) -> str:
    return "".join(rng.choices(SYLLABLES, k=syllables)).title()


def someone(kind: str, number: int) -> str:
    """An end for `extraction`, always the same for a number."""
    rng = random.Random(f"{kind}{number}")
    return f"{kind}:{_word(rng, 2)} {_word(rng, 3)}"


def generated(number: int) -> Extraction:
    """A document about three people and two companies, half of which earlier documents have named."""
    rng = random.Random(number)

    def choose(kind: str, each: int, hubs: tuple[str, ...]) -> list[str]:
        ends = [someone(kind, rng.choice([each * number + i, rng.randrange(each * number + 1)])) for i in range(each)]
        for index, hub in enumerate(hubs):
            ends[index] = f"{kind}:{hub}" if rng.random() < 0.1 else ends[index]
        return ends

    people, bodies, places = choose("P", 3, HUB_PEOPLE), choose("O", 2, HUB_BODIES), choose("G", 2, HUB_PLACES)
    facts: list[tuple[str, str, str]] = [(people[2], "dbo:spouse", someone("P", -number - 1))]
    for person in people:
        own = random.Random(person)
        year = own.randrange(1930, 2000) + (rng.random() < 0.02)
        facts += [(person, "dbo:birthDate", f"D:{year}" + rng.choice(["", f"-0{own.randrange(1, 10)}"]))]
        facts += [
            (person, name, body)
            for name in ("dbo:almaMater", "dbo:residence")
            for body in (places if "resid" in name else bodies)
        ]
        facts += [(person, "dbo:employer", someone("O", own.randrange(5000)))]
    for body in bodies:
        facts += [(body, "dbo:foundingDate", f"D:{random.Random(body).randrange(1900, 2020)}")]
        facts += [(body, "dbo:foundedBy", rng.choice(people)), (body, "dbo:headquarter", rng.choice(places))]
    return extraction(f"d{number}", *((*fact, round(rng.uniform(0.6, 0.99), 2)) for fact in facts), enriched=False)


def _count(kb: KnowledgeBase, table: Any) -> int:
    with kb.database.reading() as tx:
        return tx.execute(select(func.count()).select_from(table)).scalar_one()


def fill(path: Path, relations: int) -> int:
    """Stores documents in bulk until there are so many combined relations. Gives the number of documents."""
    with KnowledgeBase(path) as kb:
        bulk = "PRAGMA cache_size = -3000000; PRAGMA synchronous = OFF"
        event.listen(kb.database.writers, "checkout", lambda connection, *_: connection.executescript(bulk))
        stored = _count(kb, tables.documents)
        while (missing := relations - _count(kb, tables.facts)) > 0:
            goal = stored + min(BATCH, missing // 25 + 1)
            kb.put([generated(number) for number in range(stored, goal)])
            stored = goal
            print(f"{path.name}: {stored:,} documents after {time.process_time():.0f} s", file=sys.stderr)
    return stored


def operations(kb: KnowledgeBase, stored: int) -> dict[str, Callable[[int], Callable[[], Any]]]:
    """By name, what prepares each trial. It gives the call to time."""
    person, body = (kb.entities(EntityQuery(name=names[0])).items[0] for names in (HUB_PEOPLE, HUB_BODIES))
    hub_fact = kb.relations(RelationQuery(subject=body.id, relation="dbo:foundingDate")).items[0].id
    page = Paging(limit=PAGE)

    def old(trial: int) -> Extraction:
        return generated(random.Random(trial).randrange(stored))

    def call(function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        return lambda: function(*arguments)

    def query(**filters: Any) -> Callable[[], Any]:
        return call(kb.relations, RelationQuery(limit=PAGE, **filters))

    later = (n for n in count(stored + TRIALS) if HUB_PEOPLE[0] in generated(n).document.text)
    with_hubs = list(islice(later, TRIALS))
    return {
        "store a document": lambda t: call(kb.put, [generated(stored + t)]),
        "store one that names a hub": lambda t: call(kb.put, [generated(with_hubs[t])]),
        "delete a document": lambda t: call(kb.delete, f"d{stored + t}"),
        "delete one that names a hub": lambda t: call(kb.delete, f"d{with_hubs[t]}"),
        "a document": lambda t: call(kb.document, old(t).document.id),
        "a relation": lambda t: call(kb.relation, old(t).result.relations[3].id, page),
        "a hub's relation, with evidence": lambda t: call(kb.relation, hub_fact, page),
        "relations": lambda t: query(),
        "relations, deep in the list": lambda t: query(cursor=cursor_for(["r dbo:residence", f"f_{t:02x}"])),
        "one relation, deep in the list": lambda t: query(relation="dbo:residence", cursor=cursor_for([f"f_e{t:02x}"])),
        "relations to a hub, deep": lambda t: query(
            object=HUB_PLACES[0], cursor=cursor_for(["r dbo:residence", "f_4"])
        ),
        "relations by name": lambda t: query(relation="dbo:employer", min_confidence=0.8),
        "relations of a document": lambda t: query(document=old(t).document.id),
        "relations of a subject": lambda t: query(subject=old(t).result.entities[1].name),
        "relations of a hub": lambda t: query(subject=person.name),
        "relations to a hub": lambda t: query(object=HUB_PLACES[0]),
        "relations between hubs": lambda t: query(subject=person.id, object=body.id),
        "one relation of a hub": lambda t: query(subject=person.id, relation="dbo:residence", on="2020-01-01"),
        "entities by name": lambda t: call(kb.entities, EntityQuery(name=SYLLABLES[t], limit=PAGE)),
        "entities of a rare type": lambda t: call(kb.entities, EntityQuery(type="WORK", limit=PAGE)),
        "an entity": lambda t: call(kb.entity, old(t).result.entities[1].id, page),
        "a hub": lambda t: call(kb.entity, person.id, page),
        "a hub's neighbourhood": lambda t: call(kb.neighbourhood, body.id, 2, 100),
        "a neighbourhood": lambda t: call(kb.neighbourhood, old(t).result.entities[1].id, 2, PAGE),
        "changes": lambda t: call(kb.changes, page),
    }


def _milliseconds(call: Callable[[], Any]) -> float:
    start = time.process_time()
    call()
    return 1000 * (time.process_time() - start)


def main() -> None:
    """The two stores take turns, so that a busy machine slows both alike."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--relations", type=int, default=1_000_000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    gc.disable()  # Nothing here makes cycles, and a collection would land in one trial or another by chance.
    paths = arguments.folder / "small.db", arguments.folder / "large.db"
    stored = fill(paths[0], SMALL), fill(paths[1], arguments.relations)
    with KnowledgeBase(paths[0]) as small, KnowledgeBase(paths[1]) as large:
        both = operations(small, stored[0]), operations(large, stored[1])
        print(f"{'median ms':34}", *(f"{_count(kb, tables.facts):>10,}" for kb in (small, large)), "     ratio")
        for name in both[0]:
            trials = [[_milliseconds(each[name](trial)) for each in both] for trial in range(TRIALS)]
            few, many = map(statistics.median, zip(*trials, strict=True))
            print(f"{name:34} {few:10.2f} {many:10.2f} {many / few:10.2f}", flush=True)


if __name__ == "__main__":
    main()
