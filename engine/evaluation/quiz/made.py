"""Quiz dialogues made from the knowledge base itself. Their references are the wordings that the check allows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from engine.answer.language.grammar import SLOT
from engine.answer.view import View
from engine.dialogue import language_of
from engine.quiz.brief import Brief
from engine.quiz.master import askable, worded
from engine.quiz.messages import QuizQuestion, QuizTopic
from engine.quiz.picking import Picker
from engine.quiz.shapes import in_past, sound_questions
from engine.training.kgconv import Dialogue, Turn
from engine.training.worder import triple_of
from kb.errors import UserError
from kb.sampling import some_subjects

MIN_TURNS, MAX_TURNS = 3, 6
_ROOTS_TRIED = 10  # for each dialogue


class _Wordless:
    weighs = 1

    def choose(self, offered: Sequence[QuizQuestion], earlier: Sequence[QuizQuestion]) -> int:
        return 0

    def drafts(self, brief: Brief, question: QuizQuestion, earlier: Sequence[QuizQuestion]) -> Iterator[str]:
        return iter(())


def make_dialogues(view: View, turns: int) -> list[Dialogue]:
    """Enough for so many turns, if the knowledge base has them."""
    count = -(-turns // MIN_TURNS)
    dialogues = (_dialogue(view, root) for root in some_subjects(view.knowledge, _ROOTS_TRIED * count))
    if made := list(islice((one for one in dialogues if len(one.turns) >= MIN_TURNS), count)):
        return made
    raise UserError("No entity in the knowledge base has enough facts for a quiz. Give dialogues in KGConv's format.")


def _dialogue(view: View, root: int) -> Dialogue:
    label = view.knowledge.entity(root).label("en")
    picker, random = Picker(view, language_of(label)), Random(root)
    topic = QuizTopic(title=label, about=root, entities=(root,))
    asked: list[QuizQuestion] = []
    turns = []
    for _ in range(MAX_TURNS if label else 0):
        if not (found := next(askable(picker, picker.ranked(topic, asked, (), random), random), None)):
            break
        brief, question = found
        asked.append(question := worded(_Wordless(), brief, question, asked))
        named = [text.replace(SLOT, brief.name) for one in sound_questions(brief) for text in (one, in_past(one))]
        turns.append(Turn(triple_of(question), [question.text], [question.text, *named]))
    return Dialogue(f"made-{root}", "".join(picker.referents.kinds(root)[:1]), "test", turns)
