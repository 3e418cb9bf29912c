"""Conversations on the starter knowledge."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.talking import Talk


@pytest.mark.parametrize(
    ("messages", "subject", "value"),
    [
        (["what's the capital of PERU"], "Peru", "Lima"),
        (["Where was Shakespear born?"], "William Shakespeare", "Stratford-upon-Avon"),
        (["what is the capitol of Frnace"], "France", "Paris"),
        (["where was garcia marquez born"], "Gabriel García Márquez", "Aracataca"),
        (["法国的首都是哪里？"], "法国", "巴黎"),
        (["德國的首都是哪裡"], "德国", "柏林"),
        (["Who painted the Mona Lisa?"], "Leonardo da Vinci", "Mona Lisa"),
        (["Which element has the symbol Au?"], "gold", "Au"),
        (["Who was Marie Curie?", "Where was she born?"], "Marie Curie", "Warsaw"),
        (
            ["Who was Ada Lovelace?", "Who was Mozart?", "Capital of Spain?", "Where was she born?"],
            "Ada Lovelace",
            "London",
        ),
        (["Where was Mozart born?", "What country is it in?"], "Salzburg", "Austria"),
        (["What is the capital of Japan?", "And of Kenya?"], "Kenya", "Nairobi"),
        (["What is the capital of Japan?", "And Narnia?", "what about Chile"], "Chile", "Santiago"),
        (["What is the capital of Austria?", "and the language?"], "Austria", "German"),
        (["日本的首都是哪里？", "那韩国呢？", "它的货币是什么？"], "韩国", "韩元"),
        (["Capital of Egypt?", "I'm off to Japan next week. What money do they use there?"], "Japan", "Japanese yen"),
        (["Where was the author of Hamlet born?"], "William Shakespeare", "Stratford-upon-Avon"),
    ],
)
def test_the_right_fact_is_chosen(talk, messages, subject, value):
    heard = talk(*messages)
    assert heard.outcome == "answered"
    told = [fact for fact in heard.facts if fact[1] != "instance of"][-1]
    assert (told[0], told[2]) == (subject, value)


@pytest.mark.parametrize(
    "messages",
    [
        ["Who was Marie Curie?", "What is her shoe size?"],
        ["居里夫人是谁？", "她的鞋码是多少？"],
        ["What is the capital of Japan?", "What is the capital of Narnia?"],
        ["鲁迅是哪年去世的？", "那老舍呢？"],
        ["Who was Ada Lovelace?", "Where was he born?"],
        ["What is the symbol of gold?", "how many moons are there"],
        ["Where was Paul Curie born?"],
        ["Where did Einstein die?"],
        ["Where was Einstein's mother born?"],
        ["What is the second largest city in France?"],
        ["What was the capital of Brazil in 1900?"],
        ["Which countries don't border France?"],
        ["Is Spain in France?"],
        ["Which is bigger, France or Spain?"],
    ],
)
def test_what_is_not_known_is_not_answered_and_cites_nothing(talk, messages):
    heard = talk(*messages)
    assert heard.outcome in ("declined", "clarify")
    assert heard.facts == []


def test_a_decline_says_what_is_known_instead(talk):
    assert "capital" in talk("What is the population of Japan?").text


def test_a_pronoun_is_reported_with_its_entity(talk):
    (reference,) = talk("Who was Marie Curie?", "Where was she born?").plan.references
    assert (reference.word, reference.entity) == ("she", "Marie Curie")


@pytest.mark.parametrize(
    ("question", "opening", "value"),
    [
        ("Is Canberra the capital of Australia?", "Yes.", "Canberra"),
        ("Is Sydney the capital of Australia?", "I can't confirm", "Canberra"),
        ("Was Marie Curie a chemist?", "Yes.", "chemist"),
        ("Was Marie Curie born in 1900?", "I can't confirm", "1867"),
        ("上海是中国的首都吗？", "这一点我无法确认", "北京"),
        ("How many countries border Germany?", "I know of 9.", "Poland"),
        ("Who is older, Einstein or Marie Curie?", "Marie Curie has the earlier date of birth.", "1879"),
        ("which is lighter, gold or lead?", "Gold has the smaller atomic mass.", "207.2"),
        ("杜甫和李白谁年龄大？", "李白的出生日期更早。", "712"),
        ("What is the capital of France and Germany?", "The capital of France is Paris.", "Berlin"),
        ("When and where was Frida Kahlo born?", "Frida Kahlo's date of birth: July 6, 1907.", "Coyoacán"),
        ("Which countries border China?", "China's neighbouring country", "and 6 more"),
        ("德国的首都和货币是什么", "德国的首都是柏林。", "欧元"),
        ("What are the capital and currency of Japan?", "The capital of Japan is Tokyo.", "Japanese yen"),
        ("Who discovered radium?", "Marie Curie", "discovered polonium and radium"),
    ],
)
def test_verdicts_counts_and_lists_are_worked_out_by_code(talk, question, opening, value):
    heard = talk(question)
    assert heard.text.startswith(opening)
    assert value in heard.text


def test_the_last_two_topics_can_be_compared_without_naming_them(talk):
    heard = talk("What is the symbol for sodium?", "And potassium?", "which is heavier?")
    assert heard.text.startswith("Potassium has the greater atomic mass.")


def test_tell_me_more_never_repeats_itself_and_comes_to_an_end(talk):
    replies = [talk("Tell me about Ada Lovelace"), *(talk("tell me more") for _ in range(8))]
    facts = [fact for heard in replies for fact in heard.facts]
    assert len(set(facts)) == len(facts) > 3
    assert replies[-1].text == "That's all I know about Ada Lovelace."


@pytest.mark.parametrize("text", ["hi!", "Thanks a lot, bye", "what can you do?", "你好", "好的，谢谢", "👍"])
def test_small_talk_claims_nothing(talk, text):
    heard = talk(text)
    assert (heard.outcome, heard.facts) == ("chat", [])


def test_a_suggested_question_is_one_that_gets_an_answer(talk):
    (choice,) = talk("What is the second largest city in France?").plan.choices
    assert talk(choice.message).facts == [("France", "capital", "Paris")]


PIECES = (
    "X|X's| |who |is |and |France|Curie|她|的|呢|吗|？|?|(|)|{0}|\\1|1867| or |older|tell me more|\n|\0|Ⅷ|İ|ß|，|和"
)


@given(
    st.lists(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=9).map("".join), min_size=1, max_size=3)
)
def test_any_message_gets_a_reply_and_only_answers_cite_facts(planning, messages):
    heard = Talk(planning)(*messages)
    assert heard.text
    assert bool(heard.facts) is (heard.outcome == "answered")
