"""Worked examples for a model that gets several facts, and must itself find the one that answers, if any does."""

from typing import NamedTuple

from engine.dialogue import Language


class Example(NamedTuple):
    question: str
    facts: list[str]
    right: int | None  # an index of `facts`
    reply: str


LABEL: dict[Language, str] = {"en": "Fact: ", "zh": "事实："}
REFUSAL: dict[Language, str] = {"en": "I don't know.", "zh": "我不知道。"}
INSTRUCTION: dict[Language, str] = {
    "en": "Answer each question in one short sentence, using only the fact that answers it. If none does, say so.",
    "zh": "只根据能回答问题的那条事实，用一句话回答。没有这样的事实，就说不知道。",
}
EXAMPLES: dict[Language, tuple[Example, ...]] = {
    "en": (
        Example(
            "Where was Strauss born?",
            ["Strauss | occupation | composer", "Strauss | place of birth | Vienna"],
            1,
            "Strauss was born in Vienna.",
        ),
        Example(
            "Who was his teacher?", ["Strauss | genre | waltz", "Liszt | student of | Czerny"], None, REFUSAL["en"]
        ),
        Example(
            "What is the longest river in Portugal?",
            ["Portugal | longest river | Tagus", "Italy | longest river | Po"],
            0,
            "The longest river of Portugal is Tagus.",
        ),
        Example(
            "And its highest point?",
            ["Spain | highest point | Teide", "Portugal | capital | Lisbon", "Portugal | highest point | Pico"],
            2,
            "The highest point of Portugal is Pico.",
        ),
    ),
    "zh": (
        Example("冼星海是哪里人？", ["冼星海 | 职业 | 作曲家", "冼星海 | 出生地 | 澳门"], 1, "冼星海的出生地是澳门。"),
        Example("他的老师是谁？", ["冼星海 | 民族 | 汉族", "李斯特 | 老师 | 车尔尼"], None, REFUSAL["zh"]),
        Example("长江有多长？", ["长江 | 长度 | 6300公里", "黄河 | 长度 | 5464公里"], 0, "长江的长度是6300公里。"),
        Example(
            "那它从哪儿发源呢？",
            ["黄河 | 源头 | 巴颜喀拉山", "长江 | 支流 | 汉江", "长江 | 源头 | 唐古拉山"],
            2,
            "长江的源头是唐古拉山。",
        ),
    ),
}
