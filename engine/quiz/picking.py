"""Chooses the next fact: about the topic or an earlier answer, new, and worth asking."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from engine.answer.language.meaning import Meaning
from engine.answer.language.phrases import PHRASES
from engine.answer.link.salience import is_common_noun
from engine.answer.plan.stating import Stating
from engine.answer.view import View
from engine.dialogue import Language
from engine.quiz.brief import bare
from engine.quiz.messages import QuizQuestion, QuizTopic, Truth, question_key
from engine.quiz.properties import Asking, asking_for, in_language
from engine.quiz.referents import Referents
from engine.quiz.truths import Seen, can_be_given, truth_of
from kb.model import Fact, Relation
from kb.vocabulary import common_labels

MAX_BACKWARDS = 25  # a fact is asked backwards only where every true answer is known
MEMBERS_AT_ONCE = 4
LONG_ANSWER_BYTES = 36  # a Han character has three
MAX_LABEL_WORDS = 3  # a longer one is often a path through a file's fields
FAIR_SHARE = 6  # an earlier answer counts for so many facts at most
SHARPNESS = 3.0  # how much the better facts are favoured

# How likely the quiz is to turn to each kind of entity.
TOPIC, NEW_MEMBER, SAME_MEMBER, SAME_ANSWER, LAST_ANSWER, OLD_ANSWER = 1.0, 0.7, 1.0, 0.65, 0.75, 0.3


@dataclass(frozen=True)
class Candidate:
    """One relation, with the answer that will be revealed first."""

    relation: Relation
    facts: tuple[Fact, ...]
    truths: tuple[Truth, ...]
    also_true: tuple[Truth, ...]
    asking: Asking
    property: str
    mutual: bool
    worth: float
    echoes_its_subject: bool

    def key(self) -> str:
        return question_key(self.relation.entity_id, self.relation.property_id, self.relation.backwards)

    def reads_backwards(self) -> bool:
        return self.relation.backwards and not self.mutual


class Picker:
    def __init__(self, view: View, language: Language) -> None:
        self.view = view
        self.language: Language = language
        self.stating = Stating(view, PHRASES[language])
        self.referents = Referents(view)

    def ranked(
        self,
        topic: QuizTopic,
        asked: Sequence[QuizQuestion],
        stale: Collection[str],
        random: Random,
        told: Sequence[str] = (),
    ) -> list[Candidate]:
        """In a random order that favours the better ones. What the chat has just `told` comes after all else."""
        subjects = self._subjects(topic, asked, random)
        lately = Counter(question.property for question in asked)
        candidates, scored = list(self.candidates(subjects, asked, topic.title)), []
        if len(topic.entities) > 1 and not any(one.relation.entity_id in topic.entities for one in candidates):
            candidates += islice(self.candidates_among(topic.entities, asked, topic.title), FAIR_SHARE)
            subjects = dict.fromkeys(topic.entities, NEW_MEMBER) | subjects
        offered = Counter(candidate.relation.entity_id for candidate in candidates)
        just_told = Seen(*told)
        for candidate in candidates:
            relation = candidate.relation
            novelty = (0.2 if candidate.key() in stale else 1) * 0.55 ** lately[relation.property_id]
            weight = (candidate.worth * subjects[relation.entity_id] * novelty) ** SHARPNESS
            if relation.entity_id not in topic.entities:  # or a country, with its many facts, would take over
                weight *= min(1, FAIR_SHARE / offered[relation.entity_id])
            is_told = any(map(just_told.gives_away, candidate.truths))
            scored.append(((is_told, random.expovariate(weight)), candidate))
        return [candidate for _, candidate in sorted(scored, key=lambda pair: pair[0])]

    def candidates(
        self, entities: Collection[int], asked: Sequence[QuizQuestion] = (), title: str = ""
    ) -> Iterator[Candidate]:
        meanings = self.view.meanings.of_property
        relations = [r for r in self.view.knowledge.relations(entities, MAX_BACKWARDS) if r.property_id in meanings]
        self.referents.load(entities)
        usable = [(relation, asking) for relation in relations if (asking := self._asking(relation))]
        self.view.knowledge.entities({end for relation, _ in usable for end in relation.far_ends()})
        shown = [title, *(text for turn in asked for text in (turn.standalone, turn.fact.subject, turn.fact.value))]
        spent = {
            (end, sense)
            for turn in asked
            if turn.property in meanings
            for end in (turn.about, *((turn.truths[0].entity,) if turn.asks == "subject" else ()))
            for sense in _senses(turn.property, meanings[turn.property])
        }
        for relation, asking in usable:
            senses = _senses(relation.property_id, meanings[relation.property_id])
            ends = [relation.entity_id, *(relation.far_ends() if relation.backwards else ())]
            if not any((end, sense) in spent for end in ends for sense in senses):
                alike = [other for other, same in usable if _agree(relation, other, same is asking, meanings)]
                if candidate := self._candidate(relation, asking, alike, shown):
                    yield candidate

    def candidates_among(
        self, members: Sequence[int], asked: Sequence[QuizQuestion] = (), title: str = ""
    ) -> Iterator[Candidate]:
        """A few members at a time, since the first are usually enough."""
        for start in range(0, len(members), MEMBERS_AT_ONCE):
            yield from self.candidates(members[start : start + MEMBERS_AT_ONCE], asked, title)

    def with_current_answer(self, candidate: Candidate) -> Candidate:
        """A graph lists former values beside current ones. All count, but the one to reveal is no former one."""
        self.referents.load([truth.entity for truth in candidate.truths if truth.entity is not None])
        current = [
            at
            for at, truth in enumerate(candidate.truths)
            if self._guessable(truth) and (truth.entity is None or not self.referents.is_gone(truth.entity))
        ]
        described = (at for at in current if self._is_described_as(candidate.truths[at], candidate.property))
        first = next(described, current[0] if current else 0)
        order = [first, *(at for at in range(len(candidate.facts)) if at != first)]
        facts, truths = tuple(candidate.facts[at] for at in order), tuple(candidate.truths[at] for at in order)
        return replace(candidate, facts=facts, truths=truths)

    def _is_described_as(self, truth: Truth, label: str) -> bool:
        """Of several capitals, the present one is "capital city of the United States"."""
        descriptions = self.view.knowledge.entity(truth.entity).descriptions.values() if truth.entity else ()
        return any(text.removeprefix("the ").startswith(f"{label} ") for text in descriptions)

    def _subjects(self, topic: QuizTopic, asked: Sequence[QuizQuestion], random: Random) -> dict[int, float]:
        knowledge, found = self.view.knowledge, dict[int, float]()
        answers = knowledge.entities([turn.truths[0].entity for turn in asked if turn.truths[0].entity is not None])
        # The further the walk has gone from the topic, the more it is drawn back.
        away = next((count for count, turn in enumerate(asked[::-1]) if turn.about in topic.entities), 0)
        for entity in answers.values():
            last = asked[-1]
            pull = {last.about: SAME_ANSWER, last.truths[0].entity: LAST_ANSWER}.get(entity.id, OLD_ANSWER)
            leads_nowhere = is_common_noun(entity) or self.referents.is_abstract(entity.id)
            found[entity.id] = pull * 0.7**away * (0.1 if leads_nowhere else 1)
        if len(topic.entities) == 1:
            return found | {topic.entities[0]: TOPIC}
        found = {entity: pull / 2 for entity, pull in found.items()}
        visits = Counter(turn.about for turn in asked)
        if asked and asked[-1].about in topic.entities:
            found[asked[-1].about] = SAME_MEMBER * (2 if visits[asked[-1].about] == 1 else 0.4)
        # Members come in order of fame, and the famous are more often drawn.
        order = sorted(enumerate(topic.entities), key=lambda at: (visits[at[1]], random.expovariate(1 / (at[0] + 20))))
        return {member: NEW_MEMBER for _, member in order[:MEMBERS_AT_ONCE]} | found

    def _asking(self, relation: Relation) -> Asking | None:
        meaning = self.view.meanings.of_property[relation.property_id]
        category = self.referents[relation.entity_id].category
        asking = asking_for(meaning, of_person=category not in ("thing", "no one"))
        if asking.places and self.referents.is_abstract(relation.entity_id):
            return None
        if relation.backwards:
            # "What did Poland found?" puzzles more than it quizzes.
            if "country" in self.referents.nouns(relation.entity_id) and not _is_mutual(meaning):
                return None
            sayable = _is_mutual(meaning) or asking.patterns(self.language, backwards=True)
            return asking if sayable and relation.total <= len(relation.facts) and asking.worth else None
        return asking if asking.worth else None

    def _candidate(
        self, relation: Relation, asking: Asking, alike: list[Relation], shown: list[str]
    ) -> Candidate | None:
        view, language = self.view, self.language
        name = self.stating.label(relation.entity_id)
        facts = self.stating.distinct(relation)
        truths = [truth_of(view, fact, relation.backwards, language) for fact in facts]
        seen = Seen(name, *shown)
        if any(truth.entity == relation.entity_id or seen.gives_away(truth) for truth in truths):
            return None
        if len(name) > 1 and Seen(truths[0].names[0]).holds(bare(name)):
            return None  # the flag of Kenya is "flag of Kenya"
        # What its description mentions is what it is known for.
        known_for = Seen(*view.knowledge.entity(relation.entity_id).descriptions.values()).gives_away
        pairs = sorted(zip(facts, truths, strict=True), key=lambda p: -self._guessable(p[1]) * (1 + known_for(p[1])))
        if not name or not self._guessable(pairs[0][1]) or (pairs[0][1].form != "name" and len(pairs) > 3):
            return None
        label = asking.name(language) or self._label(relation.property_id)
        worth = asking.worth * self._guessable(pairs[0][1]) / len(pairs) ** 0.15
        if not in_language(label, language) and not asking.patterns(language, backwards=False):
            worth *= 0.1
        if pairs[0][1].form == "number" and not asking.forwards:
            worth *= 0.3 + 0.7 * (len(pairs[0][1].names[0]) <= 3)
        if not asking.forwards and len(label.split()) > MAX_LABEL_WORDS:
            worth *= 0.4
        echoes = pairs[0][1].form == "name" and Seen(name).hints_at(pairs[0][1])
        others = [(other, fact) for other in [relation, *alike] for fact in other.facts if fact not in facts]
        return Candidate(
            relation=relation,
            facts=tuple(fact for fact, _ in pairs),
            truths=tuple(truth for _, truth in pairs),
            also_true=tuple(truth_of(view, fact, other.backwards, language) for other, fact in others),
            asking=asking,
            property=label,
            mutual=_is_mutual(view.meanings.of_property[relation.property_id]),
            worth=worth * (0.7 if relation.backwards else 1) * (0.6 if echoes else 1),
            echoes_its_subject=echoes,
        )

    def _guessable(self, truth: Truth) -> float:
        """From 0 to 1. What is in many facts is better known."""
        if not can_be_given(truth):
            return 0
        foreign = truth.form == "name" and not in_language(truth.names[0], self.language)
        is_long = len(truth.names[0].encode()) > LONG_ANSWER_BYTES
        is_code = truth.entity is None and re.fullmatch("[A-Z]{3}", truth.names[0])
        fame = math.log1p(self.view.knowledge.entity(truth.entity).weight) / 6 if truth.entity is not None else 0.6
        return (0.55 + 0.45 * min(1, fame)) * (0.5 if foreign else 1) * (0.5 if is_long or is_code else 1)

    def _label(self, prop: int) -> str:
        label = self.stating.property_label(prop)
        common = common_labels(self.view.knowledge.entity(prop).key)
        return label if in_language(label, self.language) else common.get(self.language, label)


def _is_mutual(meaning: Meaning) -> bool:
    return bool(meaning.topic and meaning.topic.mutual)


def _senses(prop: int, meaning: Meaning) -> set[int | str]:
    """Two properties that share one of these are one to a player."""
    return {prop, *meaning.labels, *([meaning.topic.key] if meaning.topic else [])}


def _agree(relation: Relation, other: Relation, same_asking: bool, meanings: dict[int, Meaning]) -> bool:
    """Whether the other's values also answer a question about this one."""
    if other is relation or other.entity_id != relation.entity_id:
        return False
    own, theirs = meanings[relation.property_id], meanings[other.property_id]
    if other.backwards != relation.backwards:
        keys = {meaning.topic and meaning.topic.key for meaning in (own, theirs)}
        return (same_asking and _is_mutual(own)) or keys == {"capital", "capital-of"}
    is_place = own.topic and own.topic is theirs.topic and own.topic.key in ("birthplace", "death-place")
    return same_asking or bool(is_place and "continent" not in " ".join(theirs.labels))
