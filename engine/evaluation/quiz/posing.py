"""One turn of the paper's task, as a generator writes it freely, and as the quiz would let it through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple

from pydantic import BaseModel

from engine.answer.view import View
from engine.dialogue import Evidence, language_of
from engine.evaluation.scoring import holds
from engine.quiz.brief import Brief
from engine.quiz.master import askable, worded
from engine.quiz.messages import Mentions, QuizQuestion, Truth, question_key
from engine.quiz.picking import Candidate, Picker
from engine.quiz.wording import Worder
from engine.training.kgconv import Instance
from engine.training.tasks import Asked, Triple

MAX_OFFERED = 4


class Posed(BaseModel, frozen=True):
    triple: str | None = None  # as it was written; None from a model that writes the question alone
    question: str = ""
    own_words: bool | None = None  # whether a draft passed the check; None with the check off


class Offer(NamedTuple):
    triple: Triple
    brief: Brief
    question: QuizQuestion


class Offers(NamedTuple):
    """The triples of an input graph that the quiz would ask next, the best first."""

    best: list[Offer]
    earlier: list[QuizQuestion]


def offers_for(view: View, instance: Instance) -> Offers:
    """They are in the knowledge base, new, about the root or an earlier answer, and fit to be asked."""
    task, root = instance.task, instance.dialogue.turns[0].triple
    picker, random = Picker(view, language_of(root.property)), Random(instance.id)
    earlier = [_as_asked(picker, asked) for asked in task.history]
    shown = {root.ids[0], *(asked.triple.ids[2] for asked in task.history)}
    near = [triple for triple in task.graph if triple.ids[0] in shown]
    known = {one.key(): one for one in picker.candidates({triple.ids[0] for triple in near}, earlier, task.root)}
    held = [
        (triple, candidate)
        for triple in near
        if (whole := known.get(question_key(*triple.ids[:2], triple.backwards)))
        for candidate in islice(_answered_by(whole, triple), 1)
    ]
    held.sort(key=lambda pair: -pair[1].worth)
    fit = (Offer(triple, *found) for triple, candidate in held for found in askable(picker, [candidate], random))
    return Offers(list(islice(fit, MAX_OFFERED)), earlier)


def through_quiz(worder: Worder, offers: Offers, checked: bool) -> Posed | None:
    """Unchecked, it is the worder's first draft. None where the graph has nothing left that the quiz would ask."""
    if not (best := offers.best[: worder.weighs]):
        return None
    triple, brief, question = best[worder.choose([offer.question for offer in best], offers.earlier)]
    if not checked:
        return Posed(triple=str(triple), question=next(worder.drafts(brief, question, offers.earlier)))
    question = worded(worder, brief, question, offers.earlier)
    return Posed(triple=str(triple), question=question.text, own_words=question.wording == "model")


def _answered_by(candidate: Candidate, triple: Triple) -> Iterator[Candidate]:
    """With the triple's value as the answer to reveal, if that is one of the true ones."""
    for index, truth in enumerate(candidate.truths):
        if _is_value(truth, triple):
            order = sorted(range(len(candidate.truths)), key=index.__ne__)
            facts, truths = (tuple(candidate.facts[at] for at in order), tuple(candidate.truths[at] for at in order))
            yield replace(candidate, facts=facts, truths=truths)


def _is_value(truth: Truth, triple: Triple) -> bool:
    if truth.entity is not None:
        return truth.entity == triple.ids[2]
    return any(holds(triple.value, name) or holds(name, triple.value) for name in truth.names)


def _as_asked(picker: Picker, asked: Asked) -> QuizQuestion:
    triple = asked.triple
    about, prop, answer = triple.ids
    ends: Sequence[str] = (triple.value, triple.subject) if triple.backwards else (triple.subject, triple.value)
    return QuizQuestion(
        text=asked.question,
        standalone=asked.question,
        language=picker.language,
        fact=Evidence(
            subject=ends[0], property=triple.property, value=ends[1], subject_id="", value_id=None, source=""
        ),
        asks="subject" if triple.backwards else "value",
        about=about,
        name=triple.subject,
        property=prop,
        answer=triple.value,
        truths=(Truth(form="name", names=(triple.value,), entity=answer),),
        mentions=Mentions(subject=picker.referents[about], answer=None if answer is None else picker.referents[answer]),
    )
