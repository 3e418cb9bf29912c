"""Has the model word a question from its fact and the dialogue so far."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from engine.answer.language.grammar import SLOT
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import Decoding
from engine.dialogue import Language
from engine.quiz.brief import Brief, Wanted
from engine.quiz.check import plain_question
from engine.quiz.messages import QuizQuestion

REMEMBERED_TURNS = 1
SPARE_TOKENS = 10

_INSTRUCTION: dict[Language, str] = {
    "en": "Write one short quiz question that asks for the missing part of each fact. Copy the name exactly.",
    "zh": "为每条事实出一道简短的问答题，问出缺少的部分。名称要原样照抄。",
}
_EXAMPLES: dict[Language, tuple[tuple[str, str], ...]] = {
    "en": (
        ("Johann Strauss II | place of birth | ? (city)", "Where was Johann Strauss II born?"),
        ("The Piano | director | ? (person)", "Who directed The Piano?"),
        ("Portugal | longest river | ? (river)", "What is the longest river of Portugal?"),
        ("Nokia | founded | ? (year)", "In what year was Nokia founded?"),
        ("Toni Morrison | award | ? (thing)", "Which award did Toni Morrison receive?"),
        ("Lyon | region | ? (region)", "Which region is Lyon in?"),
        ("Franz Liszt | student of | ? (person)", "Who was Franz Liszt a student of?"),
        ("? (film) | director | Agnès Varda", "Which film did Agnès Varda direct?"),
        ("Frida Kahlo | citizenship | ? (country)", "Which country was Frida Kahlo a citizen of?"),
        ("Saturn | number of moons | ? (number)", "How many moons does Saturn have?"),
        ("Niels Bohr | educated at | ? (university)", "Where did Niels Bohr study?"),
        ("Norway | member of | ? (thing)", "Which organization is Norway a member of?"),
        ("Lake Como | listed in | ? (thing)", "What is Lake Como listed in?"),
        ("Anna Pavlova | date of death | ? (year)", "In what year did Anna Pavlova die?"),
        ("Ravi Shankar | genre | ? (thing)", "Which genre is Ravi Shankar known for?"),
        ("Peru | official language | ? (language)", "What is the official language of Peru?"),
        ("Lise Meitner | field of work | ? (thing)", "Which field did Lise Meitner work in?"),
        ("Tom Baker | shoe size | ? (number)", "What is Tom Baker's shoe size?"),
    ),
    "zh": (
        ("冼星海 | 出生地 | ？（城市）", "冼星海出生在哪里？"),
        ("霸王别姬 | 导演 | ？（人）", "霸王别姬的导演是谁？"),
        ("长江 | 支流 | ？（事物）", "长江的支流有哪些？"),
        ("同仁堂 | 成立时间 | ？（年份）", "同仁堂成立于哪一年？"),
        ("？（电影） | 导演 | 谢晋", "谢晋导演过哪部作品？"),
        ("泰山 | 海拔 | ？（数字）", "泰山的海拔是多少？"),
        ("茅盾 | 出生日期 | ？（年份）", "茅盾出生于哪一年？"),
        ("巴金 | 所获奖项 | ？（事物）", "巴金获得过什么奖？"),
        ("景德镇 | 特产 | ？（事物）", "景德镇的特产是什么？"),
    ),
}
_WANTED: dict[Language, dict[Wanted, str]] = {
    "en": {"person": "person", "thing": "thing", "either": "name", "year": "year", "number": "number"},
    "zh": {"person": "人", "thing": "事物", "either": "名称", "year": "年份", "number": "数字"},
}
_STAND_INS: dict[Language, tuple[str, ...]] = {"en": ("Alder", "Morgan Vale"), "zh": ("青禾", "白云川")}


class Worder(Protocol):
    weighs: int  # how many of the best facts it chooses among

    def choose(self, offered: Sequence[QuizQuestion], earlier: Sequence[QuizQuestion]) -> int:
        """The index of the fact to ask next."""

    def drafts(self, brief: Brief, question: QuizQuestion, earlier: Sequence[QuizQuestion]) -> Iterator[str]:
        """Questions for the brief, the best first. The next is asked for only if the last one failed its check."""


class ModelWorder:
    weighs = 1

    def __init__(self, model: ChatModel, decoding: Decoding) -> None:
        self._model = model
        self._decoding = decoding

    def choose(self, offered: Sequence[QuizQuestion], earlier: Sequence[QuizQuestion]) -> int:
        return 0

    def drafts(self, brief: Brief, question: QuizQuestion, earlier: Sequence[QuizQuestion]) -> Iterator[str]:
        """First in the model's own way, and then after examples of how such a fact is asked for."""
        language, plain = brief.language, plain_question(brief)
        examples = [text for pair in _EXAMPLES[language] for text in pair]
        examples[0] = f"{_INSTRUCTION[language]}\n\n{examples[0]}"
        dialogue = [text for turn in earlier[-REMEMBERED_TURNS:] for text in _turn(turn)]
        asked, likely = _line(brief, brief.name), plain.replace(SLOT, brief.name)
        most = len(self._model.encode(likely)) + SPARE_TOKENS

        factual = [*examples, *dialogue, asked]
        # A rule that contrasts with the knowledge has nothing to go by here: the fact is all that is asked.
        contrast = [*examples, asked] if self._decoding.without == "history" else factual
        yield self._model.write(factual, contrast, self._decoding.rule, [likely], most).text

        alike = [text for name in _STAND_INS[language] for text in (_line(brief, name), plain.replace(SLOT, name))]
        guided = [*examples[:2], *alike, asked]
        yield self._model.write(guided, guided, self._decoding.rule, [likely], most).text


def _line(brief: Brief, name: str) -> str:
    """The answer is left out, so that the model cannot give it away."""
    kind = brief.kinds[0] if brief.kinds else _WANTED[brief.language][brief.wanted]
    gap = f"？（{kind}）" if brief.language == "zh" else f"? ({kind})"
    first, last = (gap, name) if brief.backwards else (name, gap)
    return " ".join(f"{first} | {brief.property} | {last}".split())


def _turn(question: QuizQuestion) -> tuple[str, str]:
    fact = question.fact
    ends = (question.name, question.answer) if question.asks == "value" else (question.answer, question.name)
    return " ".join(f"{ends[0]} | {fact.property} | {ends[1]}".split()), question.standalone
