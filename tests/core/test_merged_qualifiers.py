"""The qualifiers of a fact that several sentences state."""

import pytest

from factwalk.core.assembly import _qualifiers
from factwalk.core.candidates import Frame
from factwalk.core.result import Qualifiers

FORMER, NOW = {"former": True}, {"former": False}
LEFT = {"former": True, "ended": True}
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
        ([NOW, FORMER], {}),
        ([NOW, FORMER | {"until": "2005"}], {}),
        ([NOW, LEFT], FORMER),
        ([{"from": "1981"}, LEFT, NOW], {}),
        ([{"from": "1981"}, FORMER, NOW], {"from": "1981"}),
        ([NOW, EIGHTIES], {}),
        ([{"from": "2005"}, NOW], {"from": "2005"}),
        ([{"said_by": "Ola"}, {"said_by": "Kai"}], {"said_by": "Ola"}),
        ([{"said_by": "Ola"}, {}], {}),
    ],
)
def test_statements_merge_into_one_period(stated, merged):
    frames = [Frame(qualifiers=Qualifiers.model_validate(one), ended="ended" in one) for one in stated]
    assert _qualifiers(frames).model_dump() == merged
