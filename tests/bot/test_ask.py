"""`twinsay ask`, as a process, with the real model."""

import json
import subprocess
import sys

import pytest


def twinsay(*arguments):
    command = [sys.executable, "-c", "from bot.cli import main; main()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_batch_gets_a_line_for_each_case_and_is_logged(tmp_path):
    cases = [
        {"id": "a", "history": ["Who was Marie Curie?", "A physicist."], "text": "Where was she born?"},
        {"id": 2, "text": "What is Marie Curie's shoe size?"},
    ]
    (tmp_path / "cases.jsonl").write_text("\r\n\r\n".join(map(json.dumps, cases)), encoding="utf-8-sig")

    born, shoes = map(json.loads, twinsay("ask", "--batch", "cases.jsonl").stdout.splitlines())

    assert set(born) == {"id", "text", "outcome", "wording", "facts", "changed_tokens", "seconds"}
    assert set(born["facts"][0]) == {"subject", "property", "value", "subject_id", "value_id"}
    assert (born["id"], born["outcome"], born["facts"][0]["value"]) == ("a", "answered", "Warsaw")
    assert (shoes["id"], shoes["outcome"], shoes["facts"]) == (2, "declined", [])
    assert len(twinsay("logs", "export").stdout.splitlines()) == 2


@pytest.mark.parametrize("line", ["{oops", '{"id": 1}', '{"text": "hi", "history": ["odd"]}'])
def test_a_bad_case_is_named_by_its_line(tmp_path, line):
    (tmp_path / "cases.jsonl").write_text(f'{{"text": "hi"}}\n{line}\n')
    result = twinsay("ask", "--batch", "cases.jsonl")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("twinsay: cases.jsonl, line 2")


def test_a_model_that_cannot_be_loaded_gives_one_line(tmp_path):
    result = twinsay("--model", tmp_path / "absent", "ask", "hello")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("twinsay: Can't load the model")
    assert "Traceback" not in result.stderr
