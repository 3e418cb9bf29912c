import pytest

from kb.corrections import list_corrections, revert, set_fact, unset_fact
from kb.errors import UserError
from kb.sources import live_sources, remove_source

STAFF = "id,name,boss,height (m),phone\n1,Ada King,,1.7,011\n2,Bo,Ada King,1.8,012\n3,Cy,Ada King,1.6,013\n"


@pytest.fixture(autouse=True)
def staff(base):
    base.load("staff.csv", STAFF)


def test_corrections_outlast_a_new_import(base, database):
    set_fact(database, "Bo", "boss", ["cy"])
    set_fact(database, "Bo", "Height", ["1.85"])
    set_fact(database, "Bo", "desk", ["north wing"])
    unset_fact(database, "Bo", "phone")
    base.load("staff.csv", STAFF.replace("012", "099").replace("Bo", "Bo Chen"))
    assert base.entities("2")[0].label("en") == "Bo Chen"
    assert base.facts("Bo Chen") == {"boss": "→ Cy", "height": "#1.85 m", "desk": "north wing"}
    assert base.pointing_to("Ada King") == {"boss": (["Cy"], 1)}
    assert base.pointing_to("Cy") == {"boss": (["Bo Chen"], 1)}


def test_added_facts_outlast_their_entities_source(base, database):
    set_fact(database, "Bo", "boss", ["Cy"], add=True)
    assert base.facts("Bo")["boss"] == ["→ Ada King", "→ Cy"]
    remove_source(database, "staff.csv")
    assert base.facts("Bo") == {"boss": "→ Cy"}


def test_one_value_can_be_hidden_whoever_gave_it(base, database):
    set_fact(database, "Bo", "phone", ["020", "5551234"], add=True)
    unset_fact(database, "Bo", "phone", "012")
    unset_fact(database, "Bo", "phone", "020")
    unset_fact(database, "Bo", "boss", "ada king")
    assert base.facts("Bo") == {"height": "#1.8 m", "phone": "5551234"}


def test_every_change_is_a_new_version_and_can_be_reverted(base, database):
    before, versions = base.facts("Bo"), [base.version()]
    for phone in ("021", "022"):
        set_fact(database, "Bo", "phone", [phone])
        versions.append(base.version())
    assert (base.facts("Bo")["phone"], len(set(versions))) == ("022", 3)
    revert(database, "Bo")
    assert (base.facts("Bo"), base.version()) == (before, versions[0])
    assert list_corrections(database) == []
    assert [source.name for source in live_sources(database)] == ["staff.csv"]


def test_a_new_entity_must_be_asked_for(base, database):
    with pytest.raises(UserError, match="--new"):
        set_fact(database, "King", "boss", ["Bo"])
    set_fact(database, "Di", "boss", ["Bo"], new=True)
    set_fact(database, "Di", "joined", ["3 May 2020"])
    assert base.facts("Di") == {"boss": "→ Bo", "joined": "@2020-05-03"}


def test_namesakes_are_told_apart_by_the_id_in_the_message(base, database):
    base.load("more.csv", STAFF)
    with pytest.raises(UserError, match="names 2 entities") as refusal:
        set_fact(database, "Bo", "phone", ["020"])
    chosen = next(word for word in str(refusal.value).split() if word.startswith("urn:"))
    set_fact(database, chosen, "phone", ["020"])
    assert base.facts(chosen)["phone"] == "020"


def test_what_is_not_there_cannot_be_unset_or_reverted(database):
    with pytest.raises(UserError, match="Bo has no phone '7'"):
        unset_fact(database, "Bo", "phone", "7")
    with pytest.raises(UserError, match="no such correction"):
        revert(database, "Bo")


def test_a_correction_follows_a_staff_number_when_namesakes_change_places(base, kb):
    header, first, second = "Employee ID,Name,Phone\n", "17,Sam,011\n", "18,Sam,012\n"
    base.load("a.csv", header + first + second)
    kb("set", "18", "phone", "555 123")
    base.load("a.csv", header + second + first)
    assert [base.facts(number)["phone"] for number in ("17", "18")] == ["011", "555 123"]


def test_namesakes_with_no_id_are_reported(base):
    assert "several rows are called 'Sam'" in base.load("a.csv", "name,phone\nSam,011\nSam,012\n").remarks[-1]
