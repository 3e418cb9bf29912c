import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.records import Kind
from kb.values import Habits, Value, readings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7 Nov 1867", {"1867-11-07"}),
        ("November 7th, 1867", {"1867-11-07"}),
        ("Sept. 1867", {"1867-09"}),
        ("7.11.1867", {"1867-11-07"}),
        ("1867年11月", {"1867-11"}),
        ("1867-00-00", {"1867"}),
        ("1867-11-07T00:00:00Z", {"1867-11-07"}),
        ("7/11/1867", {"1867-11-07", "1867-07-11"}),
        ("2023-02-30", set()),
        ("1,234", {"1234", "1.234"}),
        ("1 234,50", {"1234.50"}),
        ("−１２", {"-12"}),
        ("(1,250.75)", {"-1250.75"}),
        ("1.25E+03", {"1250"}),
        ("Monday, March 4, 2024", {"2024-03-04"}),
        ("4th of March 2024", {"2024-03-04"}),
        ("04/Mar/2024", {"2024-03-04"}),
        ("$1,200", {"1200"}),
        ("8,000元", {"8000"}),
        ("2,- €", {"2"}),
        ("007", set()),
        ("+4420794600", set()),
        ("1.2.3", set()),
        ("4111111111111111", set()),
    ],
)
def test_readings(text, expected):
    assert {value.text for value in readings(text, Habits())} == expected


@given(st.dates(), st.booleans())
def test_a_column_settles_the_order_of_day_and_month(day, day_first):
    text = f"{day.day}/{day.month}/{day.year:04}" if day_first else f"{day.month}/{day.day}/{day.year:04}"
    habits = Habits.of([text, "25/12/2020" if day_first else "12/25/2020"])
    assert readings(text, habits) == {Value(day.isoformat(), Kind.DATE)}


@given(st.integers(-(10**14), 10**14), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_column_settles_the_decimal_mark(number, marks):
    text, other = (written.translate(str.maketrans(",.", marks)) for written in (f"{number:,}", "1,000.5"))
    assert readings(text, Habits.of([text, other])) == {Value(str(number), Kind.QUANTITY)}
