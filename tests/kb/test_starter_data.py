"""The committed starter file itself, read without the importer."""

import gzip
import re
from collections import Counter, defaultdict

import pytest
from opencc import OpenCC
from pyoxigraph import NamedNode, RdfFormat, parse

from scripts.build_starter import STARTER_FILE, build_turtle
from scripts.starter.graph import ABSTRACT, ALIAS, BASE, DESCRIPTION, LABEL, TYPE, node


class Starter:
    def __init__(self, turtle):
        self.triples = [quad.triple for quad in parse(turtle, RdfFormat.TURTLE)]
        self._objects = defaultdict(list)
        for subject, predicate, value in self.triples:
            self._objects[subject, predicate].append(value)

    def members(self, concept):
        wanted = node("concept", concept)
        return [triple.subject for triple in self.triples if triple.object == wanted and triple.predicate == TYPE]

    def values(self, subject, property_key):
        return self._objects[subject, node("property", property_key)]

    def texts(self, subject, predicate, language):
        return [text.value for text in self._objects[subject, predicate] if text.language == language]

    def shown(self, value, language):
        return self.texts(value, LABEL, language)[0] if isinstance(value, NamedNode) else value.value


@pytest.fixture(scope="module")
def turtle():
    return gzip.decompress(STARTER_FILE.read_bytes())


@pytest.fixture(scope="module")
def starter(turtle):
    return Starter(turtle)


def test_the_script_reproduces_the_file(turtle):
    rebuilt, committed = Starter(build_turtle()).triples, Starter(turtle).triples
    assert set(rebuilt) ^ set(committed) == set(), "run `python -m scripts.build_starter`"


def test_everything_has_one_label_in_each_language(starter):
    terms = {term for triple in starter.triples for term in triple if term.value.startswith(BASE)}
    for term in terms:
        (english,), (chinese,) = starter.texts(term, LABEL, "en"), starter.texts(term, LABEL, "zh")
        assert re.search("[A-Za-z]", english), term
        assert not chinese.isascii(), term
        for predicate in DESCRIPTION, ABSTRACT:
            assert len(starter.texts(term, predicate, "en")) == len(starter.texts(term, predicate, "zh")) <= 1, term


def test_texts_are_tidy_and_chinese_is_simplified(starter):
    simplify = OpenCC("t2s").convert
    for text in (value for _, _, value in starter.triples if not isinstance(value, NamedNode)):
        assert text.value and text.value == " ".join(text.value.split())
        if text.language == "zh":
            assert simplify(text.value) == text.value


def test_no_alias_is_a_two_letter_word(starter):
    aliases = {value.value for _, predicate, value in starter.triples if predicate == ALIAS}
    assert {alias for alias in aliases if alias.isascii() and len(alias) <= 2} == {"UK"}


def test_every_country_is_complete(starter):
    countries = starter.members("country")
    assert len(countries) == 193 + 2  # The members of the United Nations, and its observer states.
    for country in countries:
        for property_key in "capital", "continent", "currency", "official-language":
            assert starter.values(country, property_key), (country, property_key)
        for capital in starter.values(country, "capital"):
            assert capital == country or starter.values(capital, "country") == [country]


def test_neighbours_are_symmetric(starter):
    neighbour = node("property", "neighbouring-country")
    borders = {(subject, value) for subject, predicate, value in starter.triples if predicate == neighbour}
    assert len(borders) > 600
    assert borders == {(other, country) for country, other in borders if other != country}


def test_every_element_has_a_symbol_a_number_and_one_kind_of_mass(starter):
    elements = starter.members("chemical-element")
    assert sorted(int(starter.values(element, "atomic-number")[0].value) for element in elements) == [*range(1, 119)]
    assert len({starter.shown(element, "zh") for element in elements}) == 118
    assert sum(bool(starter.values(element, "atomic-mass")) for element in elements) == 84
    for element in elements:
        assert starter.values(element, "chemical-symbol")
        masses = starter.values(element, "atomic-mass") + starter.values(element, "mass-number-of-a-long-lived-isotope")
        assert len(masses) == 1


@pytest.mark.parametrize("concept", ["scientist", "writer", "artist"])
def test_half_the_people_are_women(starter, concept):
    genders = Counter(gender for person in starter.members(concept) for gender in starter.values(person, "gender"))
    assert genders == {node("gender", "female"): 25, node("gender", "male"): 25}


def test_lifespans_are_plausible(starter):
    for person in starter.members("person"):
        for born in starter.values(person, "date-of-birth"):
            for died in starter.values(person, "date-of-death"):
                assert 20 < int(died.value[:4]) - int(born.value[:4]) < 110, person


def test_every_person_has_an_occupation_a_field_and_an_abstract_that_opens_with_their_name(starter):
    for person in starter.members("person"):
        assert starter.values(person, "occupation") and starter.values(person, "field-of-work")
        for language in "en", "zh":
            assert starter.texts(person, ABSTRACT, language)[0].startswith(starter.shown(person, language))


def test_a_birthplace_that_is_a_capital_is_the_same_entity(starter):
    birthplace = starter.values(node("person", "marie-curie"), "place-of-birth")
    assert birthplace == starter.values(node("country", "PL"), "capital")


@pytest.mark.parametrize(
    ("subject", "property_key", "language", "expected"),
    [
        ("country/FR", "capital", "zh", {"巴黎"}),
        ("country/KZ", "capital", "en", {"Astana"}),
        ("country/ZA", "capital", "en", {"Pretoria", "Cape Town", "Bloemfontein"}),
        ("country/HR", "currency", "en", {"euro"}),
        ("country/CN", "currency", "zh", {"人民币"}),
        ("country/CH", "official-language", "en", {"German", "French", "Italian", "Romansh"}),
        ("country/US", "neighbouring-country", "en", {"Canada", "Mexico"}),
        ("country/BR", "continent", "zh", {"南美洲"}),
        ("element/Au", "atomic-number", "en", {"79"}),
        ("element/C", "atomic-mass", "en", {"12.011"}),
        ("element/Og", "atomic-mass", "en", set()),
        ("person/marie-curie", "date-of-birth", "en", {"1867-11-07"}),
        ("person/marie-curie", "award", "zh", {"诺贝尔物理学奖", "诺贝尔化学奖"}),
        ("person/li-bai", "date-of-birth", "en", {"0701"}),
    ],
)
def test_known_values(starter, subject, property_key, language, expected):
    values = starter.values(NamedNode(BASE + subject), property_key)
    assert {starter.shown(value, language) for value in values} == expected
