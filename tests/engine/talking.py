from typing import NamedTuple

from engine.answer.language.phrases import PHRASES
from engine.answer.say.wording import plainly
from engine.dialogue import Exchange, Question, language_of


class Heard(NamedTuple):
    text: str
    plan: object

    @property
    def outcome(self):
        return self.plan.outcome

    @property
    def facts(self):
        parts = [part for part in self.plan.parts if not isinstance(part, str)]
        return [(fact.subject, fact.property, fact.value) for part in parts for fact in part.evidence]


class Talk:
    """A conversation with the real linker and selector, worded plainly. Calling it gives the last reply."""

    def __init__(self, planning):
        self.planning = planning
        self.history = []

    def __call__(self, *messages):
        for text in messages:
            question = Question(text=text, history=self.history, language=language_of(text))
            plans = self.planning.plans(question)
            phrases = PHRASES[question.language]
            reply = " ".join(plainly(phrases, p) for plan in plans for p in plan.parts)
            self.history.append(Exchange(question=text, reply=reply, about=plans[-1].about))
        return Heard(reply, plans[-1])
