"""The whole engine, with the default model."""

import asyncio
from contextlib import closing

import pytest

from engine.decoding.chat_model import ChatModel, Written
from engine.dialogue import Question, exchanges
from engine.local import LocalEngine

FOLLOW_UP = Question(text="And of Kenya?", history=exchanges(["What is the capital of Japan?", "Tokyo"]))


@pytest.fixture(scope="module")
def engine(starter):
    with closing(LocalEngine.load(starter, model=None, decoding="counterfactual")) as engine:
        yield engine


async def test_a_reply_is_in_the_models_words_and_has_its_trace(engine):
    reply = await engine.answer(FOLLOW_UP)
    assert (reply.outcome, reply.wording) == ("answered", "model")
    assert "Nairobi" in reply.text
    assert [(fact.subject, fact.value, fact.source) for fact in reply.facts] == [("Kenya", "Nairobi", "starter")]
    assert reply.trace["settings"]["decoding"] == "counterfactual"
    assert reply.trace["questions"][0]["entities"][0] == "Kenya"
    assert set(reply.trace["seconds"]) == {"select", "say"}


async def test_only_the_factual_prompt_has_the_history(engine, monkeypatch):
    prompts, write = [], ChatModel.write
    monkeypatch.setattr(ChatModel, "write", lambda *args, **more: prompts.append(args[1:3]) or write(*args, **more))
    await engine.answer(FOLLOW_UP)
    factual, counterfactual = prompts[0]
    assert factual == [*counterfactual[:-1], "What is the capital of Japan?", "Tokyo", counterfactual[-1]]
    assert "Nairobi" in counterfactual[-1]


async def test_words_that_fail_the_check_never_reach_the_user(engine, monkeypatch):
    monkeypatch.setattr(
        ChatModel, "write", lambda *_, **__: Written("The capital of Kenya is Mombasa.", True, [], 8, 8)
    )
    reply = await engine.answer(FOLLOW_UP)
    assert (reply.text, reply.wording) == ("The capital of Kenya is Nairobi.", "fallback")


async def test_the_event_loop_runs_while_the_model_does(engine, monkeypatch):
    loop, write = asyncio.get_running_loop(), ChatModel.write

    def write_after_a_trip_to_the_loop(*args, **more):
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(timeout=30)
        return write(*args, **more)

    monkeypatch.setattr(ChatModel, "write", write_after_a_trip_to_the_loop)
    assert "Nairobi" in (await engine.answer(FOLLOW_UP)).text


async def test_chats_at_once_each_get_their_own_answer(engine):
    capitals = {"Peru": "Lima", "Norway": "Oslo", "Ghana": "Accra", "Cuba": "Havana", "法国": "巴黎"}
    questions = [Question(text=f"What is the capital of {country}?") for country in list(capitals)[:-1]]
    replies = await asyncio.gather(
        *map(engine.answer, [*questions, Question(text="法国的首都是哪里？", language="zh")])
    )
    assert all(capital in reply.text for capital, reply in zip(capitals.values(), replies, strict=True))


async def test_only_checked_sentences_are_streamed(engine, monkeypatch):
    monkeypatch.setattr(ChatModel, "write", lambda *_, **__: Written("It is Mombasa.", True, [], 8, 8))
    streamed = []
    question = Question(text="What is the capital of Kenya? What is the capital of Peru?")
    reply = await engine.answer(question, streamed.append)
    assert streamed == ["The capital of Kenya is Nairobi."]
    assert reply.text == "The capital of Kenya is Nairobi. The capital of Peru is Lima."
