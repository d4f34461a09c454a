"""A page costs the same however deep in its list it lies. Counted in SQLite's steps, so no clock is involved."""

import pytest
from sqlalchemy import event

from factwalk.kb.store import KnowledgeBase
from factwalk.kb.views import EntityQuery, RelationQuery
from lab.kb.synthetic import extraction


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    facts = [(f"P:Ida Quarrie{number}", "dbo:employer", "O:Tarnvale") for number in range(400)]
    with KnowledgeBase(tmp_path_factory.mktemp("kb") / "kb.db") as kb:
        kb.put([extraction(str(start), *facts[start : start + 5], enriched=False) for start in range(0, 400, 5)])
        steps = []
        event.listen(
            kb.database.engine, "checkout", lambda own, *_: own.set_progress_handler(lambda: steps.append(1), 10)
        )
        yield kb, steps


@pytest.mark.parametrize(
    "query",
    [
        RelationQuery(),
        RelationQuery(relation="dbo:employer"),
        RelationQuery(object="Tarnvale"),
        EntityQuery(name="quar"),
    ],
)
def test_a_deep_page_takes_no_more_steps_than_the_first(crowded, query):
    kb, steps = crowded
    page_of = kb.entities if isinstance(query, EntityQuery) else kb.relations
    costs = []
    for cursor in (None, page_of(query.model_copy(update={"limit": 390})).next):
        steps.clear()
        assert len(page_of(query.model_copy(update={"limit": 5, "cursor": cursor})).items) == 5
        costs.append(len(steps))
    assert costs[1] < 1.5 * costs[0]
