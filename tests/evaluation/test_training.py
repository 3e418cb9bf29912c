"""`twinsay train` and its folder in a quiz, from a tiny random T5 with the real vocabulary."""

import json
from pathlib import Path
from random import Random

import pytest
import torch
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from engine.quiz.master import pose_with
from engine.quiz.messages import QuizRequest
from engine.training import generator
from engine.training.fitting import fit
from engine.training.kgconv import Corpus
from engine.training.record import Record, load_writer
from engine.training.tasks import Output, Setup, triple_key
from engine.training.worder import GeneratorWorder
from kb.errors import UserError

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-t5")
    torch.manual_seed(0)
    config = T5Config(d_model=16, d_ff=16, d_kv=8, num_heads=2, num_layers=1, decoder_start_token_id=0)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(folder)
    return str(folder)


@pytest.fixture(autouse=True)
def short_outputs(monkeypatch):
    """A random model never stops by itself."""
    monkeypatch.setattr(generator, "MAX_TARGET_TOKENS", 28)


def test_training_lowers_the_loss_and_ends_with_its_epochs(base, dialogues, tmp_path):
    record, corpus = Record(setup=Setup(), base=base), Corpus(dialogues[:2])
    short, long = (fit(record, corpus, corpus, tmp_path / str(epochs), epochs, 10) for epochs in (1, 3))
    assert (short.examples, long.examples) == (8, 24)
    assert long.validation_loss < short.validation_loss


def test_even_an_untrained_model_writes_only_an_allowed_triple(base, dialogues):
    writer, task = generator.Generator(base, Setup()), next(Corpus(dialogues).instances(Random(0))).task
    allowed = [turn.triple for turn in dialogues[2].turns]
    written = [*writer.write(task, allowed), *writer.write(task, allowed, most=3)]
    assert {triple_key(output.triple) for output in written} <= {triple.key() for triple in allowed}
    assert triple_key(writer.write(task)[0].triple) not in {triple.key() for triple in allowed}


def test_a_trained_folder_is_evaluated_and_words_the_quiz_behind_its_checks(
    twinsay, stocked, kgconv, base, monkeypatch
):
    record = json.loads(twinsay("train", kgconv, "--out", "t5", "--base", base, "--epochs", 1, "--context", "triples"))
    assert 0 < record["examples"] <= 24
    assert load_writer(Path("t5")).setup == Setup(context="triples")
    with pytest.raises(UserError, match="is not empty"):
        twinsay("train", kgconv, "--out", "t5", "--base", base)

    monkeypatch.setenv("TWINSAY_QUIZ_GENERATOR", "t5")
    before, after = twinsay("eval", "quiz", kgconv, "--all", "--limit", 2, "--json")["systems"]
    assert (before["generator"], before["ill_formed"], after["relevant"], after["own_words"]) == ("t5", 1, 1, 0)
    assert json.loads(twinsay("quiz", "Niels Bohr", "--questions", 1, "--json"))["wording"] == "fallback"


def test_the_generator_chooses_the_fact_and_only_a_sound_draft_is_asked(planning):
    class Scripted:
        setup = Setup()

        def write(self, task, allowed=(), most=1):
            born = next(triple for triple in allowed if triple.property == "place of birth")
            drafts = [
                "Was Niels Bohr born in Copenhagen?",
                "Where did Niels Bohr die?",
                "In which city was Niels Bohr born?",
            ]
            return [Output(str(born), draft) for draft in drafts[:most]]

    question = pose_with(planning, GeneratorWorder(Scripted()), QuizRequest(topic="Niels Bohr")).question
    assert (question.text, question.wording) == ("In which city was Niels Bohr born?", "model")
