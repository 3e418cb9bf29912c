"""The prompts. Worked examples come first and never change, so that the model reads them once."""

from collections.abc import Sequence

from engine.answer.language.phrases import Phrases
from engine.answer.plan.parts import Quote, Statement
from engine.decoding.rules import Decoding
from engine.dialogue import Exchange, Language

HISTORY_EXCHANGES = 2
HISTORY_BYTES = 100  # of each message; tokens, and so time, follow bytes more nearly than characters
QUESTION_CHARS = 300

EXAMPLES: dict[Language, tuple[str, ...]] = {
    "en": (
        "Answer each question in one short sentence, using only its fact. Copy names and numbers exactly.\n\n"
        "Where was he born?\nFact: Johann Strauss II | place of birth | Vienna",
        "Johann Strauss II was born in Vienna.",
        "what type of movie is the third man\nFact: The Third Man | genre | film noir and thriller",
        "The genres of The Third Man are film noir and thriller.",
        "What did she direct?\nFact: The Piano, Bright Star and 3 more | director | Jane Campion",
        "The Piano, Bright Star and 3 more were directed by Jane Campion.",
        "And its longest river?\nFact: Portugal | longest river | Tagus",
        "The longest river of Portugal is Tagus.",
        "What is Etna?\nFact about Etna: active volcano in Sicily",
        "Etna is an active volcano in Sicily.",
    ),
    "zh": (
        "只根据给出的事实，用一句话回答问题。名称和数字要原样照抄。\n\n他是哪里人？\n事实：冼星海 | 出生地 | 澳门",
        "冼星海的出生地是澳门。",
        "那它几点开门呀？\n事实：西湖游船 | 运营时间 | 夏季7:30-18:00；冬季8:00-16:30",
        "西湖游船的运营时间是夏季7:30-18:00；冬季8:00-16:30。",
        "它有哪些支流？\n事实：长江 | 支流 | 汉江、岷江和另外3个",
        "长江的支流有汉江、岷江和另外3个。",
        "介绍一下黄山\n关于黄山的事实：位于安徽省南部，以奇松、怪石闻名。",
        "黄山位于安徽省南部，以奇松、怪石闻名。",
    ),
}
_FACT = {"en": "Fact: {} | {} | {}", "zh": "事实：{} | {} | {}"}
_PASSAGE = {"en": "Fact about {}: {}", "zh": "关于{}的事实：{}"}


def prompts(
    examples: Sequence[str], knowledge: str, question: str, history: Sequence[Exchange], decoding: Decoding
) -> tuple[list[str], list[str]]:
    """The factual prompt, and the one that it is contrasted with."""
    turns = history[-HISTORY_EXCHANGES:]
    earlier = [_start(_line(text)) for turn in turns for text in (turn.question, turn.reply)]
    question = _line(question)[-QUESTION_CHARS:]
    asked = f"{question}\n{knowledge}"
    lacking = [asked] if decoding.without == "history" else [*earlier, question]
    return [*examples, *earlier, asked], [*examples, *lacking]


def knowledge_line(phrases: Phrases, part: Statement | Quote) -> str:
    if isinstance(part, Quote):
        return _line(_PASSAGE[phrases.language].format(part.subject, part.text))
    sides = phrases.listed(part.subjects), part.property, phrases.listed(part.values)
    return _line(_FACT[phrases.language].format(*sides))


def _start(text: str) -> str:
    return text.encode()[:HISTORY_BYTES].decode(errors="ignore")


def _line(text: str) -> str:
    """On one line, a message can't pass for a fact."""
    return " ".join(text.split())
