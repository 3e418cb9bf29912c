import pytest

from kb.errors import UserError

PREFIXES = """\
@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix property: <http://xlore.org/property#> .
"""


def test_literals_keep_their_kind(base):
    base.load(
        "a.ttl",
        "\ufeff"
        + PREFIXES
        + """:Ada_King :birthDate "1815-12-10T00:00:00Z"^^xsd:dateTime ;
        :wealth "1.5E6"^^<http://dbpedia.org/datatype/euro> ;
        :children "+3"^^xsd:nonNegativeInteger ; :phone "012" ; a :RadioHost ; foaf:homepage <http://ada.example/> ;
        foaf:depiction <http://x/a> ; :viafId "1" ; :likes <http://dbpedia.org/resource/AC/DC> .""",
    )
    assert base.facts("Ada King") == {
        "birth date": "@1815-12-10",
        "wealth": "#1500000 euro",
        "children": "#3",
        "phone": "012",
        "instance of": "→ radio host",
        "homepage": "http://ada.example/",
        "likes": "→ AC/DC",
    }


def test_an_iri_that_ends_in_an_id_is_no_answer(base):
    base.load(
        "a.ttl",
        PREFIXES + ":film :actor <http://x/actor/1>, <http://x/actor/2> ."
        '<http://x/actor/2> foaf:name "Bo" . <http://x/link/3> :about :film .',
    )
    assert base.facts("film") == {"actor": "→ Bo"}
    assert base.pointing_to("film") == {}


def test_wikidata_says_which_properties_are_ids(base):
    base.load(
        "a.ttl",
        """@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
        wd:Q900 <http://schema.org/name> "Ada" ; wdt:P214 "61632881" ; wdt:P31 wd:Q5 .
        wd:P214 <http://schema.org/name> "VIAF" ;
            <http://wikiba.se/ontology#propertyType> <http://wikiba.se/ontology#ExternalId> .""",
    )
    assert base.facts("Ada") == {"instance of": "→ human"}


def test_blank_nodes_without_names_lend_their_facts(base):
    base.load(
        "a.ttl",
        PREFIXES + ':Ada :address [ a :Address ; :city "Oslo" ] ; :pets ( :Rex [ rdfs:label "Tom" ] ) ;'
        ":loop _:x . _:x :loop _:x .",
    )
    assert base.facts("Ada") == {"address city": "Oslo", "pets": ["→ Rex", "→ Tom"]}


def test_blank_nodes_of_two_files_stay_apart(base):
    base.write("graphs/a.ttl", PREFIXES + '_:b0 rdfs:label "Sam" ; :age 3 .')
    base.write("graphs/b.ttl", PREFIXES + '_:b0 rdfs:label "Sam" ; :age 4 .')
    base.load("graphs")
    assert [base.facts(entity.key) for entity in base.entities("Sam")] == [{"age": "#3"}, {"age": "#4"}]


def test_same_as_makes_one_entity_that_every_id_finds(base):
    report = base.load(
        "a.ttl",
        PREFIXES + ':b owl:sameAs :c, :a . :c rdfs:label "巴黎"@zh .'
        ':b rdfs:label "Paris"@en ; :river :Seine . :France :capital :a .',
    )
    assert report.entities == 3
    assert base.facts("巴黎") == base.facts("http://example.org/a") == {"river": "→ Seine"}
    assert base.facts("France", "zh") == {"capital": "→ 巴黎"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.nq", '<http://x/Ada> <http://x/city> "Oslo" <http://x/graph> .'),
        ("a.jsonld", '{"@context": {"@vocab": "http://x/"}, "@id": "http://x/Ada", "city": "Oslo"}'),
        ("a.owl", '<Ada> <city> "Oslo" .'),
        (
            "a.owl",
            '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://x/">'
            '<r:Description r:about="http://x/Ada"><city>Oslo</city></r:Description></r:RDF>',
        ),
    ],
)
def test_other_syntaxes(base, name, text):
    base.load(name, text)
    assert base.facts("Ada") == {"city": "Oslo"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [(":a :b :c .\n:a :b .", "line 5"), (":a :b " + "[ :b " * 99 + "1" + "]" * 99 + ".", "nested")],
    ids=range(2),
)
def test_broken_rdf_is_refused(base, text, cause):
    with pytest.raises(UserError, match=cause):
        base.load("a.ttl", PREFIXES + text)


XLORE = {
    "instance.list": """<eni1> rdfs:label "Tsinghua University"@en . <bdi1> rdfs:label "清华大学"@zh .
        <bdi1> property:alias "清华"@zh . <eni2> rdfs:label "Beijing"@en . <bdi2> rdfs:label "北京"@zh .
        <eni3> rdfs:label "Mercury"@en . <eni3> property:supplement "(planet)"@en . <eni4> rdfs:label "Mercury"@en .""",
    "instance.text": '<bdi1> rdfs:comment "<p>位于<b>[[北京]]</b>&amp;海淀。</p>"@zh .',
    "infobox": """<eni1> <http://xlore.org/property/1> "[[Beijing|the capital]]"@en .
        <eni1> <http://xlore.org/property/2> "[[Mercury (planet)]], [[Mercury]]"@en .
        <eni1> <http://xlore.org/property/3> "North of [[Beijing]]"@en .""",
    "property.list": "".join(
        f'<http://xlore.org/property/{number}> rdfs:label "{label}"@en .'
        for number, label in enumerate(["city", "studies", "site"], 1)
    ),
    "concept.list": """<http://xlore.org/concept/1> rdfs:label "Category:Universities"@en .
        <http://xlore.org/concept/2> rdfs:label "大学"@zh .
        <http://xlore.org/concept/3> rdfs:label "Category:Beijing"@en .""",
    "instanceOf": "<bdi1> owl:InstanceOf <http://xlore.org/concept/2> .",
    "subclassOf": "<http://xlore.org/concept/1> owl:SubClassOf <http://xlore.org/concept/3> .",
    "instance.sameAs": "<eni1> owl:sameAs <bdi1> . <bdi2> owl:sameAs <eni2> .",
    "concept.sameAs": "<http://xlore.org/concept/1> owl:sameAs <http://xlore.org/concept/2> .",
}


def test_an_xlore_dump_is_one_source_in_which_chinese_names_reach_english_facts(base, kb):
    header = "@base <http://xlore.org/instance/> .\n" + PREFIXES
    paths = [str(base.write(f"xlore.{part}.ttl.gz", header + text)) for part, text in XLORE.items()]
    assert kb("import", *paths).count("Imported") == 1
    assert base.facts("清华", "zh") == {
        "city": "→ 北京",
        "studies": ["→ Mercury", "Mercury"],
        "site": "North of Beijing",
        "类别": "→ 大学",
    }
    assert base.passages("Tsinghua University") == ["位于北京&海淀。"]
    assert base.facts("Universities") == {"subclass of": "→ Beijing"}


def test_a_graph_may_give_names_in_its_own_words(base):
    base.load(
        "a.ttl",
        PREFIXES + '<http://x/staff/17> :name "Ada" ; :flies :A380 ; :likes <http://x/actor/1>, <http://x/Q17> .'
        '<http://x/actor/1> :actor_name "Bo" .',
    )
    assert base.facts("Ada") == {"flies": "→ A380", "likes": "→ Bo"}


def test_show_lists_what_is_held_back(base, kb):
    kb("import", str(base.write("a.ttl", PREFIXES + ":film :actor <http://x/actor/1> .")))
    assert "    actor: <http://x/actor/1>" in kb("show", "film")


def test_several_blank_nodes_keep_what_belongs_together(base):
    base.load("a.ttl", PREFIXES + ':Mill :hours [ :day :Monday ; :opens "9:00" ], [ :day :Sunday ; :opens "11:00" ] .')
    assert base.facts("Mill")["hours"] == ["day: Monday; opens: 9:00", "day: Sunday; opens: 11:00"]


def test_an_xlore_link_may_give_an_id_or_a_picture(base):
    base.load(
        "xlore.infobox.ttl",
        PREFIXES + '<bdi1> rdfs:label "北京" ; :in "[[File:a.jpg|thumb]] [[bdi2|中华]]" . <bdi2> rdfs:label "中国" .',
    )
    assert base.facts("北京") == {"in": "→ 中国"}


def test_deep_json_ld_is_refused_but_brackets_in_its_text_are_not(base):
    base.load("a.jsonld", '{"@id": "http://x/Ada", "http://x/mood": "\\"' + "[" * 99 + '"}')
    with pytest.raises(UserError, match="line 1: it is nested"):
        base.load("a.jsonld", '{"http://x/b":' * 5000 + "1" + "}" * 5000)
