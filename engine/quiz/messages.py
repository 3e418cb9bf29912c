"""What goes into a quiz's step and what comes out. Plain data."""

from typing import Literal

from pydantic import BaseModel

from engine.dialogue import Choice, Evidence, Exchange, Language

MAX_QUESTIONS = 50

# "person" has no gender that a pronoun could go by, "unknown" may be anything, and "no one" is anything but a person.
Category = Literal["female", "male", "non-binary", "person", "thing", "no one", "unknown"]


def question_key(entity: int, prop: int, backwards: bool) -> str:
    """The same whenever this is asked, in whatever words."""
    return f"{entity}:{prop}:{int(backwards)}"


class Referent(BaseModel, frozen=True):
    """Something that was mentioned, as far as a pronoun is concerned."""

    entity: int | None  # None for a text
    category: Category


class Mentions(BaseModel, frozen=True):
    """What one turn showed, in this order."""

    subject: Referent
    others: tuple[Referent, ...] = ()  # the wrong choices, and the further true answers
    answer: Referent | None = None  # None for a date or a number


class Truth(BaseModel, frozen=True):
    """One true answer."""

    form: Literal["name", "date", "number"]
    names: tuple[str, ...]  # a date's first one is in ISO 8601
    entity: int | None = None
    is_person: bool = False


class QuizQuestion(BaseModel, frozen=True):
    text: str
    standalone: str  # with the name in place of any pronoun
    refers_back: int = 0  # over how many turns its pronoun reaches; 0 if it has none
    language: Language = "en"
    wording: Literal["model", "fallback"] = "fallback"
    drafts: int = 0  # how many were written for it
    fact: Evidence
    asks: Literal["value", "subject"]
    about: int  # the end of the fact that the question gives
    name: str  # by which it is called
    property: int
    answer: str  # as it is revealed
    truths: tuple[Truth, ...]  # the revealed one first
    also_true: tuple[Truth, ...] = ()  # of properties that mean the same, such as the country of a birthplace
    choices: tuple[str, ...] = ()  # with `answer` among them, or none
    mentions: Mentions

    def key(self) -> str:
        return question_key(self.about, self.property, self.asks == "subject")

    def answers(self) -> list[str]:
        """The label of the end that is asked for, and then every other name of a true answer."""
        label = self.fact.value if self.asks == "value" else self.fact.subject
        return list(dict.fromkeys([label, self.answer, *(name for truth in self.truths for name in truth.names)]))


class QuizTopic(BaseModel, frozen=True):
    title: str
    about: int | None = None
    entities: tuple[int, ...]  # that one, or the members of a concept


class QuizRequest(BaseModel, frozen=True):
    topic: QuizTopic | str  # or the player's words for it: a name, an id, "her", or none
    history: tuple[Exchange, ...] = ()  # the conversation before, in which "her" is looked for
    asked: tuple[QuizQuestion, ...] = ()
    stale: frozenset[str] = frozenset()  # keys of questions that earlier quizzes had
    language: Language = "en"
    seed: int = 0


class Posed(BaseModel, frozen=True):
    """A question, or why there is none."""

    outcome: Literal["posed", "exhausted", "unnamed", "unknown", "ambiguous", "thin"]
    topic: QuizTopic | None = None
    question: QuizQuestion | None = None
    suggestions: tuple[Choice, ...] = ()  # each one's message names a topic
