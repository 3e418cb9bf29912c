"""From a chosen fact to all that its question needs but the words."""

import re
from dataclasses import replace
from random import Random

from engine.quiz.brief import Brief, Wanted, called
from engine.quiz.choices import wrong_choices
from engine.quiz.messages import Mentions, QuizQuestion, Referent, Truth
from engine.quiz.picking import Candidate, Picker
from engine.quiz.referents import NOUNS
from engine.quiz.truths import shown

_PEOPLE = ("female", "male", "non-binary", "person")
_NAMES_SOMEONE = re.compile(r"^(?:Who|W |Whose|To whom|Which (?:actor|character))|谁")


def brief_for(picker: Picker, candidate: Candidate) -> Brief:
    referents, language, entity = picker.referents, picker.language, candidate.relation.entity_id
    answer = candidate.truths[0]
    is_person = referents[entity].category in _PEOPLE
    plain = referents.nouns(answer.entity) if answer.entity is not None else []
    nouns = [noun if language == "en" else NOUNS[noun] for noun in plain]
    is_water = bool({"river", "sea", "ocean"} & {*referents.nouns(entity)[:1]})
    brief = Brief(
        language=language,
        name=called(picker.stating.label(entity), is_person, language, is_water),
        property=candidate.property,
        backwards=candidate.reads_backwards(),
        wanted=_wanted(picker, answer),
        kinds=tuple(filter(None, nouns))[:3],
        patterns=tuple(candidate.asking.patterns(language, candidate.reads_backwards())),
        tense=referents.tense(entity, is_person),
    )
    # "In what year" will not do for a label that holds a place in this knowledge base, nor "where" for a date.
    for_year = any(re.search("year|哪.?.?.?年", pattern) for pattern in brief.patterns)
    fits = for_year == (brief.wanted == "year") or (for_year and re.fullmatch(r"\d{3,4}", answer.names[0]))
    return brief if fits or brief.backwards else replace(brief, patterns=())


def unworded(picker: Picker, candidate: Candidate, brief: Brief, random: Random) -> QuizQuestion:
    relation, language = candidate.relation, picker.language
    statement = picker.stating.statement(replace(relation, facts=[candidate.facts[0]], total=1))
    may_name_someone = any(map(_NAMES_SOMEONE.search, brief.patterns)) if brief.patterns else brief.wanted != "thing"

    def referent(truth: Truth) -> Referent | None:
        if truth.form != "name":
            return None
        known = (
            picker.referents[truth.entity] if truth.entity is not None else Referent(entity=None, category="unknown")
        )
        # Whatever a birthplace or an award may be, it is nobody.
        is_no_one = known.category == "unknown" and not may_name_someone
        return Referent(entity=truth.entity, category="no one") if is_no_one else known

    def marked(truth: Truth) -> Truth:
        known = referent(truth)
        return truth.model_copy(update={"is_person": bool(known and known.category in (*_PEOPLE, "unknown"))})

    picker.referents.load([truth.entity for truth in candidate.truths if truth.entity is not None])
    question = QuizQuestion(
        text="",
        standalone=f"{brief.name} {brief.property}",
        language=language,
        fact=statement.evidence[0],
        asks="subject" if relation.backwards else "value",
        about=relation.entity_id,
        name=brief.name,
        property=relation.property_id,
        answer=shown(candidate.truths[0], language),
        truths=tuple(map(marked, candidate.truths)),
        also_true=candidate.also_true,
        mentions=Mentions(subject=picker.referents[relation.entity_id]),
    )
    # Among the currencies of other countries, "Kenyan shilling" would be no question at all.
    wrong = [] if candidate.echoes_its_subject else wrong_choices(picker, candidate, question, random)
    labels = [question.answer, *(truth.names[0] for truth in wrong)]
    others = filter(None, map(referent, (*candidate.truths[1:], *wrong)))
    mentions = Mentions(subject=question.mentions.subject, others=(*others,), answer=referent(candidate.truths[0]))
    choices = tuple(random.sample(labels, len(labels))) if wrong else ()
    return question.model_copy(update={"choices": choices, "mentions": mentions})


def _wanted(picker: Picker, answer: Truth) -> Wanted:
    if answer.form != "name":
        return "year" if answer.form == "date" else "number"
    if answer.entity is None:
        return "thing" if answer.names[0].islower() else "either"
    category = picker.referents[answer.entity].category
    return "person" if category in _PEOPLE else "either" if category == "unknown" else "thing"
