"""A quiz's course: a question is put, it is closed, and after the last one comes the recap."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import takewhile

from sqlalchemy import Connection

from bot.conversation import gate
from bot.conversation.messages import Message, Poll, Response
from bot.conversation.words import WORDS
from bot.quiz import review, store
from bot.quiz.intents import USUAL_LENGTH, USUAL_SECONDS, Wish
from bot.quiz.store import Asked, Attempt, Quiz
from bot.quiz.words import QUIZ_WORDS
from bot.store.schema import now
from engine.dialogue import Choice
from engine.quiz.guesses import may_distract
from kb.lookup import Knowledge
from kb.records import handle

GRACE = timedelta(seconds=2)  # for the question to arrive, and the last answer to come back
MAX_SILENT_ROUNDS = 3
MAX_RANKED = 10
_MEDALS = ("🥇", "🥈", "🥉")


class Game:
    """A running quiz, as one transaction sees it."""

    def __init__(self, connection: Connection, quiz: Quiz) -> None:
        self.connection = connection
        self.quiz = quiz
        self.words = QUIZ_WORDS[quiz.language]
        stored = store.questions_of(connection, quiz)
        self.asked = [question for question in stored if question.asked_at]
        self._next = next((question for question in stored if not question.asked_at), None)

    def attempts(self, question: Asked | None = None) -> list[Attempt]:
        found = store.attempts_in(self.connection, self.quiz)
        return [attempt for attempt in found if question is None or attempt.question_id == question.id]

    def streak(self) -> int:
        won = {attempt.question_id for attempt in self.attempts() if attempt.is_right}
        return sum(1 for _ in takewhile(lambda question: question.id in won, self.asked[::-1]))

    def ask_next(self) -> Response:
        assert self._next is not None
        question, quiz = self._next.content, self.quiz
        text = question.text if self._keeps_pronoun(self._next) else question.standalone
        due_at = deadline(quiz.seconds, now()) if quiz.seconds else None
        store.update_question(self.connection, self._next, text=text, asked_at=now(), due_at=due_at)
        return self.show(self._next, text)

    def show(self, asked: Asked, text: str) -> Response:
        question, quiz, words = asked.content, self.quiz, self.words
        text = words.question.format(number=asked.position, text=text)
        if quiz.with_choices and question.choices:
            store.update_question(self.connection, asked, with_choices=True)
            options = tuple(Choice(label=c, message=f"/pick {asked.id} {n}") for n, c in enumerate(question.choices))
            return Response(text, poll=Poll(options, question.choices.index(question.answer), quiz.seconds))
        if quiz.in_group:
            return Response(f"{text}\n\n{words.reply_within.format(seconds=quiz.seconds)}", wants_reply=True)
        return Response(text, buttons=self.helps(asked), wants_reply=True)

    def helps(self, asked: Asked) -> tuple[Choice, ...]:
        words = self.words
        labels = {"hint": words.hint_button, "skip": words.skip_button, "stop": words.stop_button}
        return tuple(Choice(label=label, message=f"/{name} {asked.id}") for name, label in labels.items())

    def close(self, verdict: str, message: Message) -> Response:
        """Ends the open question. The next one, or the recap, follows the verdict."""
        asked, attempts = self.asked[-1], self.attempts()
        self.asked[-1] = asked._replace(closed_at=now())
        store.update_question(self.connection, asked, closed_at=now(), due_at=None)
        tries = [attempt for attempt in attempts if attempt.question_id == asked.id]
        for person in {attempt.person_id for attempt in tries}:
            own = [attempt.is_right for attempt in tries if attempt.person_id == person]
            review.note(self.connection, person, asked.content, any(own), helped=len(own) > 1 or asked.hints > 0)

        buttons = [Choice(label=WORDS[self.quiz.language].why, message=f"/why {asked.id}")]
        if any(attempt.given and not attempt.is_right for attempt in tries):
            buttons.append(Choice(label=self.words.appeal_button, message=f"/appeal {asked.id}"))
        lately = {question.id for question in self.asked[-MAX_SILENT_ROUNDS:]}
        is_deserted = len(lately) == MAX_SILENT_ROUNDS and not any(a.question_id in lately for a in attempts)
        if not self._next:
            then = self.finish()
        elif self.quiz.in_group and is_deserted:
            then = self.finish(self.words.nobody_playing)
        elif not self.quiz.in_group and (spent := gate.over_allowance(self.connection, message)):
            then = self.finish(spent)
        else:
            then = self.ask_next()
        return Response(verdict, buttons=tuple(buttons), then=then)

    def finish(self, reason: str = "") -> Response:
        quiz, words, attempts = self.quiz, self.words, self.attempts()
        store.end(self.connection, quiz.place)
        closed = [question for question in self.asked if question.closed_at]
        if not closed:
            return Response(words.stopped)
        won = {attempt.question_id for attempt in attempts if attempt.is_right}
        recap = [f"{'✅' if q.id in won else '❌'} {q.content.standalone} {q.content.answer}" for q in closed]
        if quiz.in_group:
            scores = Counter((attempt.person_id, attempt.name) for attempt in attempts if attempt.is_right)
            table = ranking([(name, score) for (_, name), score in scores.most_common(MAX_RANKED)])
            head, foot = f"{words.standings.format(title=quiz.title)}\n{table or words.nobody_right}", ""
        else:
            head = words.score.format(title=quiz.title, right=len(won), asked=len(closed))
            foot = words.will_return if len(won) < len(closed) else words.perfect if len(won) > 2 else ""
        text = "\n\n".join(filter(None, [reason, head, "\n".join(recap), foot]))
        return Response(text, buttons=self._afterwards(missed=foot == words.will_return))

    def _afterwards(self, missed: bool) -> tuple[Choice, ...]:
        quiz, buttons = self.quiz, []
        if quiz.about:
            wish = Wish("", max(quiz.length, USUAL_LENGTH), quiz.seconds or USUAL_SECONDS, quiz.with_choices)
            is_one = quiz.about.entities == (quiz.about.about,)
            topic = handle(quiz.about.entities[0]) if is_one else quiz.title
            buttons.append(Choice(label=self.words.again_button, message=wish.for_topic(topic)))
        return (*buttons, *[Choice(label=self.words.review_button, message="/review")] * missed)

    def _keeps_pronoun(self, upcoming: Asked) -> bool:
        """It was checked against the questions and their answers. The players have since seen more than those.

        In a group, where the bot is not even shown most of what is said, no pronoun is safe.
        """
        question = upcoming.content
        between = {asked.id: asked for asked in self.asked[-question.refers_back :]} if question.refers_back else {}
        if not between or self.quiz.in_group or any(asked.strayed for asked in between.values()):
            return False
        knowledge = Knowledge(self.connection)
        guesses = (attempt for attempt in self.attempts() if attempt.question_id in between and attempt.given)
        return not any(
            may_distract(knowledge, guess.given or "", guess.is_right, between[guess.question_id].content, question)
            for guess in guesses
        )


def deadline(seconds: int, start: datetime) -> datetime:
    return start + timedelta(seconds=seconds) + GRACE


def ranking(scores: list[tuple[str, int]]) -> str:
    """The highest come first. Equal scores share a place."""
    places = [1 + sum(other > score for _, other in scores) for _, score in scores]
    marks = [_MEDALS[place - 1] if place <= len(_MEDALS) else f"{place}." for place in places]
    return "\n".join(f"{mark} {name} — {score}" for mark, (name, score) in zip(marks, scores, strict=True))
