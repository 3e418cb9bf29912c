"""One step of a quiz, after Faille et al.: first the fact, and then the question."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random

from engine.answer.answerer import Planning
from engine.answer.language.grammar import SLOT
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import Decoding
from engine.quiz.brief import Brief
from engine.quiz.briefing import brief_for, unworded
from engine.quiz.check import check_question, plain_question
from engine.quiz.messages import Posed, QuizQuestion, QuizRequest, Truth
from engine.quiz.picking import Candidate, Picker
from engine.quiz.pronouns import turns_back, with_pronoun
from engine.quiz.shapes import sound_questions
from engine.quiz.topics import find_topic
from engine.quiz.truths import Seen
from engine.quiz.wording import ModelWorder, Worder

MAX_FACTS_TRIED = 2
FRESH_EXCHANGES = 6


def pose(planning: Planning, model: ChatModel, decoding: Decoding, request: QuizRequest) -> Posed:
    return pose_with(planning, ModelWorder(model, decoding), request)


def pose_with(planning: Planning, worder: Worder, request: QuizRequest) -> Posed:
    """A fact that the worder cannot ask for is replaced. If the next fares no better, the first is asked plainly."""
    topic = request.topic
    random = Random(f"{request.seed} {request.asked[-1].key() if request.asked else topic}")
    told = [exchange.reply for exchange in request.history[-FRESH_EXCHANGES:]]
    plain: QuizQuestion | None = None
    tried: set[str] = set()
    while len(tried) < MAX_FACTS_TRIED:
        with planning.view() as view:
            picker = Picker(view, request.language)
            if isinstance(topic, str):
                found = find_topic(picker, topic, request.history, random)
                if isinstance(found, Posed):
                    return found
                topic = found
            ranked = picker.ranked(topic, request.asked, request.stale, random, told)
            offered = list(
                islice(askable(picker, (one for one in ranked if one.key() not in tried), random), worder.weighs)
            )
        if not offered:
            break
        brief, question = offered[worder.choose([question for _, question in offered], request.asked)]
        question = worded(worder, brief, question, request.asked)
        if question.wording == "model":
            return Posed(outcome="posed", topic=topic, question=question)
        plain = plain or question
        tried.add(question.key())
    assert not isinstance(topic, str)
    return Posed(outcome="posed" if plain else "exhausted", topic=topic, question=plain)


def worded(worder: Worder, brief: Brief, question: QuizQuestion, earlier: Sequence[QuizQuestion]) -> QuizQuestion:
    """The first draft that passes its check, with a pronoun if one passes both of theirs."""
    frame, wording, drafts = plain_question(brief), "fallback", 0
    for draft in worder.drafts(brief, question, earlier):
        drafts += 1
        checked = check_question(draft, brief)
        if not checked.fault and not _tells(checked.frame, question.truths):
            frame, wording = checked.frame, "model"
            break
    turns, subject = [turn.mentions for turn in earlier], question.mentions.subject
    referring = with_pronoun(frame, subject, turns, brief.language)
    before, _, after = frame.rpartition(SLOT)
    standalone = before + brief.name + after
    words = {"text": referring or standalone, "standalone": standalone, "wording": wording, "drafts": drafts}
    return question.model_copy(update=words | {"refers_back": turns_back(subject, turns) if referring else 0})


def askable(picker: Picker, candidates: Iterable[Candidate], random: Random) -> Iterator[tuple[Brief, QuizQuestion]]:
    """Those that can be asked without telling their answer, each with its choices, and as yet no words."""
    for candidate in map(picker.with_current_answer, candidates):
        brief = brief_for(picker, candidate)
        if sound_questions(brief) and not _tells(plain_question(brief), candidate.truths):
            yield brief, unworded(picker, candidate, brief, random)


def _tells(frame: str, truths: Sequence[Truth]) -> bool:
    return any(map(Seen(frame.replace(SLOT, " ")).gives_away, truths))
