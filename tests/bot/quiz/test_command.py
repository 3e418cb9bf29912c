"""`twinsay quiz`, as a process, with the real model and the starter knowledge."""

import json

from engine.quiz.pronouns import PRONOUN
from tests.bot.test_ask import twinsay


def test_a_quiz_is_printed_a_line_to_a_question():
    printed = twinsay("quiz", "Marie Curie", "--questions", 5, "--json")
    lines = [json.loads(line) for line in printed.stdout.splitlines()]

    assert (printed.returncode, len(lines)) == (0, 5)
    for line in lines:
        assert list(line) == ["question", "wording", "fact", "asks", "answers", "choices"]
        assert list(line["fact"]) == ["subject", "property", "value", "subject_id", "value_id"]
        assert line["answers"][0] == line["fact"][line["asks"]]
        assert len({*line["choices"]} & {*line["answers"]}) == bool(line["choices"])
    assert "Marie Curie" in lines[0]["question"]
    assert any(PRONOUN.search(line["question"]) for line in lines)
    assert sum(line["wording"] == "model" for line in lines) >= 4
