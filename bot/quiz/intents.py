"""Reads the quiz's commands where they come as plain words, and the options after a topic."""

import re
from typing import NamedTuple

from engine.quiz.messages import MAX_QUESTIONS

USUAL_LENGTH = 10
USUAL_SECONDS, FEWEST_SECONDS, MOST_SECONDS = 30, 5, 600
MAX_TOPIC_CHARS = 200

_STARTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:(?:ok|okay|now|please|can you|could you|will you),? )*"
        r"(?:quiz|test) (?:me|us)(?: (?:on|about) (.+?))?(?:,? please)?",
        r"(?:let'?s (?:play|do|have)|start|play|give (?:me|us)|i want) a quiz(?: (?:on|about) (.+?))?(?:,? please)?",
        r"[请你来]*(?:用|就|拿|关于)(.+?)[，,]?来?考[一考]*我们?[吧呀]?",
        r"[请你来]*考[一考]*我们?(?:一下)?[吧呀]?[，,：: ]?(?:关于)?(.*?)(?:的(?:知识|问题))?吧?",
        r"[请你]*(?:给我们?)?[出来](?:几道|[一个些点]+)(?:关于|有关)?(.*?)的?(?:题目?|测验)(?:考考我)?吧?",
    )
)
_MOVES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "hint": r"(?:(?:give me|can i (?:have|get)|i need) )?(?:an?(?:other)? )?(?:hint|clue)(?:,? please)?"
        r"|给?我?[个点]?提示(?:一下)?吧?",
        "skip": r"skip(?: it| this(?: one)?)?|pass|next(?: question| one)?|(?:i )?give up"
        r"|(?:i )?(?:do ?n'?t|do not) know|idk|dunno|(?:i have )?no (?:idea|clue)"
        r"|跳过|下一题|我?不(?:知道|会|清楚)[啊呀]?",
        "stop": r"(?:stop|quit|end|exit)(?: the)?(?: quiz| game)?|(?:结束|停止|退出)(?:测验)?|不玩了",
        "why": r"why|why is that|how come|为什么|为啥",
        "appeal": r"(?:but )?(?:i was|i'?m|i am|my answer (?:was|is)) (?:right|correct)"
        r"|我(?:明明)?(?:答对了|是对的|没答?错)",
    }.items()
}
_ASKS = re.compile(r"^(?:who|what|where|when|which|how|why|tell me)\b(?! about)(?: \S+){2}|什么|[哪谁]|多少|介绍", re.I)
_OPTION = re.compile(
    r"(?:^|[\s,，]+|(?<=[^\x00-\x7f]))(?:with )?"
    r"(?:(?P<length>\d{1,4}) ?(?:questions?|rounds?|道?题|轮)|(?P<seconds>\d{1,4})(?: seconds?| ?secs?|秒)"
    r"|(?P<choices>choices|multiple[ -]choice|polls?|选择题))$",
    re.IGNORECASE,
)


class Wish(NamedTuple):
    topic: str
    length: int = USUAL_LENGTH
    seconds: int = USUAL_SECONDS
    with_choices: bool = False

    def for_topic(self, topic: str) -> str:
        """The command that asks for the same kind of quiz on another topic."""
        return f"/{'choices' if self.with_choices else 'quiz'} {topic}, {self.length} questions, {self.seconds} seconds"


def topic_in(text: str) -> str | None:
    """Of "quiz me on her". Empty if the text asks for a quiz and names no topic."""
    match = next(filter(None, (start.fullmatch(_trimmed(text)) for start in _STARTS)), None)
    return (match[1] or "") if match else None


def move_in(text: str) -> str | None:
    """The command that the whole text stands for."""
    return next((name for name, pattern in _MOVES.items() if pattern.fullmatch(_trimmed(text))), None)


def is_a_question(text: str) -> bool:
    return bool(_ASKS.search(text))


def wish_in(argument: str) -> Wish:
    """Options follow the topic: "Kenya, 5 questions, choices". Numbers are kept within their limits."""
    wish = Wish(" ".join(argument.split())[:MAX_TOPIC_CHARS])
    while option := _OPTION.search(wish.topic):
        wish = Wish(
            topic=wish.topic[: option.start()],
            length=min(max(int(option["length"] or wish.length), 1), MAX_QUESTIONS),
            seconds=min(max(int(option["seconds"] or wish.seconds), FEWEST_SECONDS), MOST_SECONDS),
            with_choices=wish.with_choices or bool(option["choices"]),
        )
    return wish._replace(topic=re.sub(r"(?i)^(?:me )?(?:on|about) (?=\S)|^me$", "", wish.topic))


def number_in(argument: str) -> int | None:
    """A button's command carries its question's id."""
    return int(argument) if re.fullmatch(r"[0-9]{1,18}", argument) else None


def _trimmed(text: str) -> str:
    return text[: 2 * MAX_TOPIC_CHARS].replace("’", "'").strip(" .!?。！？")
