from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.answer.language.grammar import root
from engine.answer.language.meaning import Meaning
from engine.answer.language.phrasebook import topics
from engine.answer.plan.parts import Quote, Statement
from engine.answer.say.check import check_quote, check_statement


def fact(subject, label, *values, links=True):
    topic = next((topic for topic in topics() if label in topic.names), None)
    return Statement(
        (subject,), label, values, Meaning(0, (label,), (label,), topic), False, "", links, frozenset(), ()
    )


BORN = fact("Marie Curie", "place of birth", "Warsaw")
CAPITAL = fact("France", "capital", "Paris")
DIRECTOR = fact("Jaws", "director", "Steven Spielberg")
INFLUENCE = fact("Kant", "influenced by", "Hume")
WORK = replace(fact("Jane Austen", "notable work", "Emma"), deeds=frozenset({root("written")}))
ORIGIN = replace(fact("Jaws", "country of origin", "Canada"), kinds=frozenset({"film"}))
HOURS = fact("故宫", "开放时间", "8:30-17:00", links=False)
CAPITAL_ZH = fact("法国", "首都", "巴黎")


@pytest.mark.parametrize(
    ("statement", "reply"),
    [
        (BORN, "Marie Curie was born in Warsaw."),
        (BORN, "Warsaw is the birthplace of Marie Curie."),
        (CAPITAL, "The capital of France is Paris."),
        (CAPITAL, "Paris is France's capital."),
        (fact("Verdi", "nationality", "Italy"), "Verdi is a citizen of Italy."),
        (DIRECTOR, "Steven Spielberg directed Jaws."),
        (DIRECTOR, "Jaws was directed by Steven Spielberg."),
        (INFLUENCE, "Hume influenced Kant."),
        (WORK, "Emma was written by Jane Austen."),
        (fact("Tiraspol", "capital of", "Transnistria"), "The capital of Transnistria is Tiraspol."),
        (fact("No Doubt", "genre", "ska", "pop"), "No Doubt plays ska and pop."),
        (HOURS, "故宫的开放时间是8:30-17:00。"),
        (CAPITAL_ZH, "巴黎是法国的首都。"),
    ],
)
def test_a_faithful_sentence_passes(statement, reply):
    assert check_statement(reply, statement) is None


@pytest.mark.parametrize(
    ("statement", "reply", "fault"),
    [
        (BORN, "Marie Curie was born in Paris.", "leaves out"),
        (BORN, "Pierre Curie was born in Warsaw.", "leaves out"),
        (BORN, "Marie Curie was born in Warsaw, Poland.", "adds"),
        (BORN, "Marie Curie was born in Warsaw in 1867.", "adds"),
        (BORN, "Marie Curie died in Warsaw.", "adds"),
        (BORN, "Marie Curie is in Warsaw.", "leaves out the property"),
        (BORN, "Marie Curie wasn't born in Warsaw.", "negates"),
        (BORN, "Was Marie Curie born in Warsaw?", "asks"),
        (BORN, "Warsaw was born in Marie Curie.", "reverses"),
        (CAPITAL, "France is the capital of Paris.", "reverses"),
        (CAPITAL, "The capital of Paris is France.", "reverses"),
        (DIRECTOR, "Jaws directed Steven Spielberg.", "reverses"),
        (INFLUENCE, "Hume was influenced by Kant.", "reverses"),
        (INFLUENCE, "Kant influenced Hume.", "reverses"),
        (WORK, "Jane Austen was written by Emma.", "reverses"),
        (WORK, "Emma was painted by Jane Austen.", "adds"),
        (ORIGIN, "The film Jaws was filmed in Canada.", "adds 'filmed'"),
        (fact("Jaws", "executive producer", "Verdi"), "Jaws was produced by Verdi.", "leaves out 'executive'"),
        (fact("Verdi", "record label", "Decca"), "Verdi is a record label under Decca.", "misplaces"),
        (fact("Verdi", "occupation", "composer"), "Verdi is an occupation, composer.", "misplaces"),
        (fact("Verdi", "employer", "Decca"), "The employer Verdi is Decca.", "misplaces"),
        (fact("Athens", "named after", "Athena"), "The named after of Athens is Athena.", "misplaces"),
        (fact("Brazil", "former capital", "Salvador"), "The capital of Brazil is Salvador.", "leaves out 'former'"),
        (fact("gold", "atomic number", "79", links=False), "The atomic number of gold is 79.5.", "leaves out"),
        (HOURS, "故宫的开放时间是8:30-17:30。", "leaves out"),
        (HOURS, "故宫的开放时间不是8:30-17:00。", "negates"),
        (CAPITAL_ZH, "法国是巴黎的首都。", "reverses"),
        (fact("鲁迅", "毕业院校", "北京大学"), "鲁迅毕业于苏州大学。", "leaves out"),
    ],
)
def test_an_unfaithful_sentence_is_refused(statement, reply, fault):
    assert fault in check_statement(reply, statement)


@given(number=st.integers(0, 10**6), place=st.integers(0, 6))
def test_no_number_can_be_slipped_in_anywhere(number, place):
    words = ["Marie", "Curie", "was", "born", "in", "Warsaw"]
    words.insert(place, str(number))
    assert check_statement(" ".join(words), BORN)


PASSAGE = Quote("Kant", "He was influenced by Hume from 1755 to 1.5 years later. He never travelled.", False, True, ())


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("Kant was influenced by Hume from 1755 to 1.5 years later.", True),
        (PASSAGE.text, True),
        ("Kant influenced Hume from 1755 to 1.5 years later.", False),
        ("Hume was influenced by Kant from 1755 to 1.5 years later.", False),
        ("Kant was influenced by Hume from 1755 to 1-5 years later.", False),
        ("Kant was influenced by Hume.", False),
        ("Kant was influenced by Hume from 1755 to 1.5 years later. He travelled.", False),
        ("", False),
    ],
)
def test_a_passage_may_only_be_named_and_cut_at_a_sentence(reply, passes):
    assert (check_quote(reply, PASSAGE) is None) is passes


def test_the_living_are_not_spoken_of_in_the_past():
    quote = Quote("Björk", "Icelandic singer", True, False, ())
    assert check_quote("Björk is an Icelandic singer.", quote) is None
    assert check_quote("Björk was an Icelandic singer.", quote) == "it changes the tense"


@pytest.mark.parametrize("label", ["capital", "highest point", "employer", "mascot", "director", "head of state"])
@pytest.mark.parametrize(
    "frame",
    [
        "{V} is the {P} of {S}.",
        "{V} is {P} of {S}.",
        "{V} is known as the {P} of {S}.",
        "{V} is called the {P} of {S}.",
        "{V} is the {P} for {S}.",
        "{V} is the {P} in {S}.",
        "{V} is the name of the {P} of {S}.",
        "{V} is known as {S}'s {P}.",
        "{V}, the {P} of {S}.",
        "The {P} of {S} is known as {V}.",
        "The name of {S}'s {P} is {V}.",
        "In {S}, the {P} is {V}.",
        "{S} has {V} as its {P}.",
        "{S} has a {P} named {V}.",
    ],
)
def test_no_way_of_saying_it_passes_with_its_ends_swapped(label, frame):
    assert check_statement(frame.format(S="Beta", P=label, V="Alpha"), fact("Alpha", label, "Beta"))
