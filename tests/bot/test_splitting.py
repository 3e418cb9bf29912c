import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.telegram.splitting import split

LIMITS = st.integers(2, 40)


@given(st.text(st.sampled_from("ab .!\n。”法😀")) | st.text(), LIMITS)
def test_parts_fit_and_lose_nothing_but_space(text, limit):
    parts = split(text, limit)
    assert all(0 < len(part.encode("utf-16-le")) // 2 <= limit and part == part.strip() for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


@given(st.lists(st.sampled_from(["It is 3.5 m.", "Why not?", "“Go!”", "巴黎是首都。", "😀 好！"])), st.integers(12, 60))
def test_sentences_that_fit_are_never_cut(sentences, limit):
    parts = split(" ".join(sentences), limit)
    assert " ".join(parts) == " ".join(sentences)
    assert all(part.endswith(tuple(sentences)) for part in parts)


@pytest.mark.parametrize(
    ("text", "parts"),
    [("one two three", ["one two", "three"]), ("abcdefghijk", ["abcdefgh", "ijk"]), ("A. B. C.", ["A. B. C."])],
)
def test_a_long_sentence_ends_at_a_word_if_it_can(text, parts):
    assert split(text, 8) == parts
