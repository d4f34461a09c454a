import pytest

from factwalk import gazetteer
from factwalk.gazetteer.lookup import COUNTRIES


@pytest.mark.parametrize(
    ("name", "found", "kind"),
    [
        ("U.S.", "United States", "country"),
        ("the netherlands", "Netherlands", "country"),
        ("Oregon", "Oregon", "state"),
        ("TX", "Texas", "state"),
        ("Scotland", "Scotland", "state"),
        ("Madrid", "Madrid", "city"),
        ("SAO PAULO", "São Paulo", "city"),
        ("St Petersburg", "Saint Petersburg", "city"),
        ("Bombay", "Mumbai", "city"),
    ],
)
def test_a_name_gives_its_likeliest_place(name, found, kind):
    assert gazetteer.find(name)[:2] == (found, kind)


def test_a_containing_place_picks_among_namesakes():
    assert gazetteer.find("Paris").geonames_id == 2988507
    texan = gazetteer.find("Paris", within=["Texas"])
    assert [place.name for place in gazetteer.containers(texan)] == ["Texas", "United States"]


@pytest.mark.parametrize("name", ["", "Pariss", "Xanadu Minor", "\t"])
def test_an_unknown_name_gives_nothing(name):
    assert gazetteer.places(name) == ()
    assert gazetteer.find(name) is None


def test_every_demonym_leads_to_its_place():
    for line in COUNTRIES.read_text("utf-8").splitlines()[1:]:
        place, words = line.split("\t")
        assert {gazetteer.demonym(word).name for word in words.split(",")} == {place}
    assert gazetteer.demonym("Spaniards").name == "Spain"
    assert gazetteer.demonym("Catholic") is None
