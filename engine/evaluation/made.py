"""Cases made from the knowledge base itself. They use its own labels, so they are easier than people's questions."""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

from engine.answer.language.phrases import PHRASES
from engine.answer.plan.stating import Stating
from engine.answer.say.wording import plainly
from engine.answer.view import View
from engine.dialogue import Language, language_of
from engine.evaluation.cases import Case
from engine.evaluation.scoring import holds
from kb.errors import UserError
from kb.model import Relation
from kb.sampling import some_subjects

_KINDS = ("named", "follow-up", "named", "follow-up", "absent")
_ROUNDS = 5  # cases about one entity, at most
_FOLLOW_UP: dict[Language, dict[str, str]] = {
    "en": {"female": "What is her {}?", "male": "What is his {}?", "": "What is its {}?"},
    "zh": {"female": "她的{}是什么？", "male": "他的{}是什么？", "": "它的{}是什么？"},
}
_UNHEARD_OF: dict[Language, list[str]] = {
    "en": ["shoe size", "blood type", "favourite song", "wingspan", "licence plate"],
    "zh": ["鞋码", "血型", "座右铭", "翼展", "车牌号"],
}


def make_cases(view: View, count: int) -> list[Case]:
    """The same ones, as long as the knowledge is the same."""
    subjects = [entity for entity in some_subjects(view.knowledge, 3 * count) if _is_sole(view, entity)]
    made = list(islice(_Maker(view, subjects).cases(), count))
    if not made:
        raise UserError("The knowledge base has no facts to make cases from. Give a file of cases.")
    return made


def _is_sole(view: View, entity: int) -> bool:
    """A question about one of several namesakes has no one answer."""
    label = view.knowledge.entity(entity).label("en")
    return bool(label) and len(view.knowledge.find(label)) == 1


class _Maker:
    def __init__(self, view: View, subjects: list[int]) -> None:
        self._view = view
        self._random = Random(0)
        self._own = {entity: own for entity in subjects if (own := self._relations(entity))}

    def cases(self) -> Iterator[Case]:
        seen = set()
        for number, (entity, kind) in enumerate(zip([*self._own] * _ROUNDS, cycle(_KINDS))):
            asked, *others = self._random.sample(self._own[entity], len(self._own[entity]))
            language = language_of(self._view.knowledge.entity(asked.property_id).label("en"))
            stating = Stating(self._view, PHRASES[language])
            case = self._absent(stating, entity) if kind == "absent" else self._named(stating, asked)
            if case.text in seen or any(holds(case.text, answer) for answer in case.answers or ()):
                continue
            seen.add(case.text)
            if kind == "follow-up" and others:
                case = self._after(stating, others[0], asked, case)
            yield case.model_copy(update={"id": f"made-{number}"})

    def _relations(self, entity: int) -> list[Relation]:
        known = self._view.meanings.of_property
        return [one for one in self._view.relations([entity]) if not one.backwards and one.property_id in known]

    def _named(self, stating: Stating, relation: Relation) -> Case:
        statement = stating.statement(relation)
        facts = [(fact.subject, fact.property, fact.value) for fact in statement.evidence]
        answers = dict.fromkeys([*(value for *_, value in facts), *statement.values[: len(facts)]])
        return Case(text=statement.plain_question, answers=list(answers), facts=facts)

    def _after(self, stating: Stating, earlier: Relation, asked: Relation, case: Case) -> Case:
        """Only where the earlier answer is nothing that the pronoun could mean as well."""
        profile = self._view.profiles[asked.entity_id]
        rivals = [self._view.profiles[end] for end in earlier.far_ends()]
        if (profile.is_person and not profile.gender) or any(rival.gender == profile.gender for rival in rivals):
            return case
        told = stating.statement(earlier)
        text = _FOLLOW_UP[stating.phrases.language][profile.gender].format(stating.property_label(asked.property_id))
        return case.model_copy(update={"history": [told.plain_question, plainly(stating.phrases, told)], "text": text})

    def _absent(self, stating: Stating, entity: int) -> Case:
        """A property that others of its sort have, under no name that it has one by."""
        meanings = self._view.meanings.of_property
        held = {one.property_id for one in self._view.relations([entity]) if one.property_id in meanings}
        topics = {topic.key for prop in held if (topic := meanings[prop].topic)}
        lacking = {
            stating.property_label(relation.property_id)
            for own in self._own.values()
            if len(held.intersection(relation.property_id for relation in own)) > len(own) / 2
            for relation in own
            if not ((topic := meanings[relation.property_id].topic) and topic.key in topics)
        }
        labels = set(map(stating.property_label, held))
        options = sorted(lacking - labels or {*_UNHEARD_OF[stating.phrases.language]} - labels)
        text = stating.phrases.ask.format(entity=stating.label(entity), property=self._random.choice(options))
        return Case(text=text, answers=[])
