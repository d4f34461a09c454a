"""The qualifiers of a fact that several sentences state."""

import pytest

from factwalk.core.assembly import _qualifiers
from factwalk.core.result import Qualifiers

FORMER, NOW = {"former": True}, {"former": False}
EIGHTIES = {"former": True, "from": "1981", "until": "1990"}


@pytest.mark.parametrize(
    ("stated", "merged"),
    [
        ([{"from": "1981"}, FORMER | {"until": "1990"}], EIGHTIES),
        ([{"from": "1990-05"}, FORMER | {"until": "1990"}], FORMER | {"from": "1990-05", "until": "1990"}),
        ([{"from": "1970"}, EIGHTIES], EIGHTIES),
        ([EIGHTIES, {"at": "1985"}], EIGHTIES),
        ([EIGHTIES, {"from": "2005"}], {"from": "2005"}),
        ([FORMER | {"until": "1990"}, {"from": "2005"}], {"from": "2005"}),
        ([EIGHTIES, {"from": "2005"}, FORMER], FORMER | {"from": "2005"}),
        ([{}, FORMER], FORMER),
        ([FORMER, {}], FORMER),
        ([NOW], {}),
        ([EIGHTIES, NOW], {}),
        ([NOW, FORMER], FORMER),
        ([NOW, EIGHTIES], {}),
        ([{"from": "2005"}, NOW], {"from": "2005"}),
        ([{"said_by": "Ola"}, {"said_by": "Kai"}], {"said_by": "Ola"}),
        ([{"said_by": "Ola"}, {}], {}),
    ],
)
def test_statements_merge_into_one_period(stated, merged):
    assert _qualifiers([Qualifiers.model_validate(one) for one in stated]).model_dump() == merged
