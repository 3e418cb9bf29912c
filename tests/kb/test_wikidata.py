import json

import pytest

from kb.errors import UserError
from tests.kb.wikidata_json import amount, claim, entity, link, snak, when

NAMED = [entity("Q901", "Oldtown"), entity("Q902", "Newtown"), entity("Q903", "Wrongtown")]


def dump(*entities):
    return "[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n"


def facts_of(base, **claims):
    base.load("a.json", dump(entity("Q900", "Subject", **claims), *NAMED))
    return base.facts("Subject")


def test_only_the_present_value_is_under_the_present_property(base):
    capitals = [
        claim(link("Q901"), "preferred", P582=when("+1990-00-00", 9)),
        claim(link("Q902"), P582=when("+2999-01-01")),
        claim(link("Q903"), "deprecated"),
        claim(link("Q903"), P580=when("+2999-01-02")),
    ]
    assert facts_of(base, P36=capitals) == {"former capital": "→ Oldtown", "capital": "→ Newtown"}
    assert list(base.facts("Q900", "zh")) == ["前首都", "首都"]
    assert base.pointing_to("Oldtown") == {"former capital": (["Subject"], 1)}


def test_an_end_of_unknown_date_is_an_end(base):
    spouses = [claim(link("Q901"), P582={"snaktype": "somevalue"}), claim(link("Q902"), P582={"snaktype": "novalue"})]
    assert facts_of(base, P26=spouses) == {"former spouse": "→ Oldtown", "spouse": "→ Newtown"}


def test_the_past_stays_answerable(base):
    facts = facts_of(
        base,
        P570=when("+1934-07-04"),
        P26=[claim(link("Q901"), P582=when("+1906-04-19"), P1534=link("Q24037741"))],
        P69=[claim(link("Q902"), P582=when("+1894-00-00", 9))],
        P108=[claim(link("Q902"), P582=when("+1906-00-00", 9)), claim(link("Q903"), P582=when("+1934-00-00", 9))],
    )
    assert list(facts) == ["date of death", "spouse", "educated at", "former employer", "employer"]


def test_the_preferred_or_latest_figure_is_given_with_its_unit(base):
    counts = [claim(amount(f"+{year * 10}"), P585=when(f"+{year}-00-00", 9)) for year in (1990, 2020, 2000)]
    areas = [claim(amount("+5", "Q712226")), claim(amount("+6.5", "Q712226"), "preferred")]
    facts = facts_of(base, P1082=counts, P2046=areas, P2048=amount("+2", "Q901"), P2067=amount("+3", "Q999"))
    assert facts == {"population": "#20200", "area": "#6.5 km²", "height": "#2 Oldtown"}


@pytest.mark.parametrize(
    ("time", "precision", "shown"),
    [
        ("+1867-11-07", 11, "@1867-11-07"),
        ("+1867-11-01", 10, "@1867-11"),
        ("+00000001867-01-01", 9, "@1867"),
        ("-0500-00-00", 9, "@-0500"),
        ("+1867-00-00", 8, "1860s"),
        ("+1200-00-00", 7, "12th century"),
        ("-13798000000-00-00", 3, "about 13,798,000,000 years ago"),
    ],
)
def test_a_date_is_no_more_precise_than_it_is_known(base, time, precision, shown):
    assert facts_of(base, P571=when(time, precision)) == {"date founded": shown}


def test_ids_and_media_are_left_out(base):
    claims = {"P214": snak("string", "123", "external-id"), "P18": snak("string", "a.jpg", "commonsMedia")}
    report = base.load("a.json", json.dumps(entity("Q900", "Subject", P373=snak("string", "Category"), **claims)))
    assert (report.facts, report.waiting, report.skipped.total()) == (0, 0, 3)


def test_a_bare_id_waits_for_another_source_to_name_it(base):
    subject = entity("Q900", "Subject", P36=link("Q901"), P9999=link("Q5"), P31=link("Q5"))
    assert base.load("a.json", json.dumps({"entities": {"Q900": subject}})).waiting == 2
    assert base.facts("Subject") == {"instance of": "→ human"}
    assert list(base.pointing_to("human")) == ["instance of"]
    base.load("b.json", dump(*NAMED, entity("P9999", "mascot")))
    assert base.facts("Subject") == {"capital": "→ Oldtown", "mascot": "→ human", "instance of": "→ human"}


def test_simplified_chinese_is_the_label(base):
    base.load(
        "a.json", json.dumps(entity("Q900", {"zh": "蘇格蘭", "fr": "Écosse", "zh-hans": "苏格兰", "mul": "Alba"}))
    )
    assert base.entities("q900")[0].labels == {"": "Alba", "zh": "苏格兰"}


def test_a_dump_cut_between_entities_is_reported_and_one_cut_within_is_broken(base):
    whole = dump(*NAMED)
    report = base.load("a.json.gz", "".join(whole.splitlines(keepends=True)[:3]))
    assert report.remarks == ["a Wikidata dump of 2 entities, cut off before its closing bracket"]
    with pytest.raises(UserError, match="line 4"):
        base.load("a.json.gz", whole[:-20])


def test_a_malformed_entity_names_its_line(base):
    with pytest.raises(UserError, match="line 3: not an entity"):
        base.load("a.json", dump(NAMED[0], entity("Q900", "Subject", P36=[{"rank": "normal"}])))
