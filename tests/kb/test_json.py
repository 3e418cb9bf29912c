import json

import pytest

from kb.errors import UserError

ADA, BO = {"name": "Ada", "height": 1.655, "boss": {"name": "Bo"}}, {"name": "Bo", "height": 1.755, "boss": None}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([ADA, BO], indent=2),
        f"{json.dumps(ADA)}\n\n{json.dumps(BO)}\n",
        f"{json.dumps(ADA, indent=1)}\n{json.dumps(BO, indent=1)}",
        json.dumps({"meta": {"count": 2}, "data": {"people": [ADA, BO]}}),
        json.dumps({"title": "Staff", "records": [{"fields": ADA}, {"fields": BO}]}),
        json.dumps({"a": ADA, "b": BO}),
        json.dumps({"Ada": {"height": 1.655, "boss": "Bo"}, "Bo": {"height": 1.755}}),
        json.dumps([["name", "height", "boss"], ["Ada", 1.655, "Bo"], ["Bo", 1.755, None]]),
        json.dumps(
            [
                {"head": "Ada", "relation": "height", "tail": 1.655},
                {"head": "Ada", "relation": "boss", "tail": "Bo"},
                {"head": "Bo", "relation": "height", "tail": 1.755},
            ]
        ),
    ],
)
def test_records_are_found_in_any_layout(base, text):
    assert base.load("a.json", text).entities == 2
    assert base.facts("Ada") == {"height": "#1.655", "boss": "→ Bo"}


def test_paths_become_words_and_language_maps_become_names(base):
    person = {
        "id": "6",
        "givenName": {"en": "Mira"},
        "knownName": {"en": "Mira Holt", "zh": "米拉", "se": "Mira H"},
        "birth": {"date": "1943-00-00", "place": {"city": {"en": "Vienna", "no": "Wien", "sameAs": ["http://x/1"]}}},
        "links": [{"rel": "self", "href": "http://x/2", "title": "Facts"}],
        "prizes": [{"awardYear": "1980"}, {"awardYear": "1991"}],
    }
    others = [{"id": "7", "knownName": {"en": "Jo Lind"}}, {"id": "8", "orgName": {"en": "Red Cross"}, "acronym": "RC"}]
    base.load("a.json", json.dumps({"laureates": [person, *others]}))
    assert base.entities("米拉")[0].labels == {"en": "Mira Holt", "zh": "米拉"}
    assert base.facts("Mira Holt") == {
        "given name": "Mira",
        "birth date": "@1943",
        "birth place city": "Vienna",
        "prizes award year": ["@1980", "@1991"],
    }
    assert base.entities("RC")[0].label("en") == "Red Cross"


def test_named_records_in_a_list_keep_their_own_facts(base):
    staff = [{"name": "Ada", "phone": "011"}, {"firstName": "Bo", "lastName": "Chen", "phone": "012"}]
    base.load("a.json", json.dumps({"name": "Acme", "staff": staff}))
    assert base.facts("Acme") == {"staff": ["→ Ada", "→ Bo Chen"]}
    assert base.facts("Bo Chen")["phone"] == "012"


def test_characters_that_no_database_takes_are_dropped(base):
    base.load("a.json", r'[{"name": "A\u0000da", "ci\ud800ty": "Os\udc00lo"}]')
    assert base.facts("Ada") == {"city": "Oslo"}


def test_kdconv(base):
    triples = [["故宫", "周边景点", "天坛"]] * 2 + [
        ["故宫", "Information", "明清两代的皇宫。"],
        ["故宫", "电话", "010-1"],
    ]
    base.load("a.json", json.dumps({"故宫": triples, "天坛": []}))
    assert base.facts("故宮") == {"周边景点": "→ 天坛", "电话": "010-1"}
    assert base.passages("故宫") == ["明清两代的皇宫。"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n\n{"name": "Ada"},\n{"name" "Bo"}\n]', "line 4: not valid JSON"),
        ('{"name": "Ada"}\n{"name": "Bo"}\n\n{"name": \n', "line 4: not valid JSON"),
        ('{"name": "Ada"}\n3\n', "line 2: expected a record"),
        ("[" * 100_000, "nested more than"),
        ('{"name": "Ada", "a": ' + '{"a": ' * 60 + "1" + "}" * 61, "nested more than"),
        ("3", "holds no knowledge"),
    ],
    ids=range(6),
)
def test_broken_json_is_refused(base, text, cause):
    with pytest.raises(UserError, match=cause):
        base.load("a.json", text)


def test_unnamed_records_in_a_list_keep_what_belongs_together(base):
    sizes = [{"size": "S", "price": 3}, {"size": "L", "price": 5}]
    base.load("a.json", json.dumps([{"name": "Tea", "cups": sizes}]))
    assert base.facts("Tea") == {
        "cups": ["size: S; price: 3", "size: L; price: 5"],
        "cups size": ["S", "L"],
        "cups price": ["#3", "#5"],
    }


def test_amounts_wrappers_and_repeated_words(base):
    tea = {"_id": {"$oid": "5f"}, "name": "Tea", "net": {"value": 1.125, "unit": "kg"}, "prizes": [{"prizeYear": 2001}]}
    base.load("a.json", json.dumps([tea]))
    assert base.facts("5f") == {"net": "#1.125 kg", "prize year": "@2001"}


@pytest.mark.parametrize(
    "document",
    [
        {"shop": {"name": "Mill", "phone": "012", "staff": [ADA, BO]}},
        {"company": "Mill", "phone": "012", "staff": [ADA, BO]},
        {"info": {"staff": [ADA, BO]}, "phone": "012", "meta": {"count": 2}},
    ],
)
def test_fields_beside_a_list_of_records_are_kept(base, document):
    assert base.load("mill.json", json.dumps(document)).entities == 3
    assert base.facts("Mill")["phone"] == "012"
