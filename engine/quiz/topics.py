"""Finds what a player wants to be quizzed on."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from random import Random

from rapidfuzz.distance import Indel

from engine.answer.language.grammar import PRONOUN, content, pronoun_kind
from engine.answer.link.mentions import apart, mentions
from engine.answer.link.salience import is_common_noun, salient
from engine.dialogue import Choice, Exchange
from engine.quiz.messages import Posed, QuizTopic
from engine.quiz.picking import Picker
from kb import browsing, groups
from kb.model import Entity, Relation
from kb.records import SUBCLASS_OF, handle
from kb.schema import Naming
from kb.text import folded_words, name_key, terms

MIN_FACTS = 2  # of its own
MIN_QUESTIONS = 3
MIN_MEMBERS = 3
MAX_MEMBERS = 200
MAX_GATHERED = 2000
MIN_LIKENESS = 0.75
CROWD = 100  # so many members make an entity a concept, whatever is said of it
DOMINANCE = 3  # a namesake in so many times fewer facts is not what was meant
MAX_NAMESAKES = 6
SUGGESTIONS = 4
RICH = 6  # questions

_GROUPING = ("within", "country", "continent", "whole", "kind", "location", "terrain", "department")
_JUST_NOW = re.compile(
    r"(?:this|that)(?: topic| one)?|what we (?:just )?(?:discussed|talked about)|[这那]个|刚才.*|", re.I
)


def find_topic(picker: Picker, words: str, history: Sequence[Exchange], random: Random) -> QuizTopic | Posed:
    """The topic, or why there is none."""
    knowledge, words = picker.view.knowledge, words.strip().strip('"“”《》?？!！。')
    if _JUST_NOW.fullmatch(words) or PRONOUN.fullmatch(words):
        entities = _discussed(picker, words, history)
        if not entities:
            return Posed(outcome="unnamed", suggestions=_suggested(picker, [], random))
    else:
        singular = [entity for name in _singulars(words) for entity in knowledge.find(name)]
        entities = knowledge.find(words) or knowledge.find(re.sub(r"(?i)^(?:the|an?) ", "", words))
        concept = max(singular, key=lambda entity: len(_members(picker, entity.id)), default=None)
        is_proper = words[:1].isupper() and any(next(picker.candidates([e.id]), None) for e in entities[:1])
        if concept and not is_proper and _make_a_quiz(picker, members := _members(picker, concept.id), words):
            return QuizTopic(title=words, about=concept.id, entities=members)
        if entities and _is_id_of(entities[0], words):
            entities = [entities[0]]
        entities = entities or singular
        # In a table of countries, "Africa" is the value of a column before it is a part of "South Africa".
        if not any(_is_called(entity, words) for entity in entities) and (group := _group(picker, words)):
            return group
    if not entities:
        return _loosely(picker, words, random)
    entities = sorted(entities, key=lambda entity: -entity.weight)[:MAX_NAMESAKES]
    topics = [(entity, topic) for entity in entities if (topic := _playable(picker, entity))]
    if not topics:
        thin = QuizTopic(title=picker.stating.label(entities[0].id), about=entities[0].id, entities=(entities[0].id,))
        near = sorted(knowledge.entities(picker.view.neighbours([entities[0].id])).values(), key=lambda e: -e.weight)
        proper = [entity.id for entity in near if not is_common_noun(entity)]
        return Posed(outcome="thin", topic=thin, suggestions=_suggested(picker, proper, random))
    labelled = [pair for pair in topics if name_key(words) in map(name_key, pair[0].labels.values())]
    best = labelled[0] if labelled and labelled[0][0].weight * DOMINANCE > topics[0][0].weight else topics[0]
    rivals = [
        pair for pair in (labelled if best in labelled else topics) if pair[0].weight * DOMINANCE > best[0].weight
    ]
    if len(rivals) == 1:
        return best[1]
    return Posed(outcome="ambiguous", topic=best[1], suggestions=tuple(_told_apart(picker, e) for e, _ in rivals))


def _discussed(picker: Picker, pronoun: str, history: Sequence[Exchange]) -> list[Entity]:
    wanted, seen = pronoun_kind(pronoun), salient(picker.view, history, "")
    fitting = {"female": ("female",), "male": ("male",), "thing": ("thing", "no one", "unknown")}.get(wanted)
    if wanted == "any" and pronoun == "他" and any(picker.referents[e].category == "male" for e in seen):
        fitting = ("male",)
    found = [entity for entity in seen if not fitting or picker.referents[entity].category in fitting]
    latest = sorted(found, key=lambda entity: (seen[entity].age, seen[entity].age not in seen[entity].asked))
    return [picker.view.knowledge.entity(entity) for entity in latest[:1]]


def _is_id_of(entity: Entity, words: str) -> bool:
    return words.lower() in (entity.key.lower(), entity.key.rpartition("/")[2].lower(), handle(entity.id).lower())


def _is_called(entity: Entity, words: str) -> bool:
    return _is_id_of(entity, words) or name_key(words) in map(name_key, entity.names)


def _singulars(words: str) -> list[str]:
    words = re.sub(r"(?i)^(?:the|famous|some) ", "", words)
    endings = (("ies", "y"), ("es", ""), ("s", ""), ("men", "man"), ("people", "person"), ("们", ""))
    return [words.removesuffix(plural) + one for plural, one in endings if words.endswith(plural) and words != "s"]


def _members(picker: Picker, concept: int) -> tuple[int, ...]:
    """The best known first: of the concept, of those just below it, and of a calling such as "physicist"."""
    knowledge, kinds = picker.view.knowledge, picker.referents.kind_properties
    belonging = (kinds - SUBCLASS_OF) | picker.view.meanings.with_topic("occupation")
    links = [r for r in knowledge.relations([concept], MAX_MEMBERS) if r.backwards]
    below = [end for relation in links if relation.property_id in SUBCLASS_OF for end in relation.far_ends()]
    links += [r for r in knowledge.relations(below[:20], MAX_MEMBERS // 2) if r.backwards]
    return _by_fame(picker, [end for r in links if r.property_id in belonging for end in r.far_ends()])


def _playable(picker: Picker, entity: Entity) -> QuizTopic | None:
    """A quiz on the entity itself, or on its members if it is more of a concept."""
    own, members = list(picker.candidates([entity.id])), _members(picker, entity.id)
    title = picker.stating.label(entity.id)
    if len(members) >= (CROWD if len(own) >= MIN_QUESTIONS else MIN_MEMBERS) and _make_a_quiz(picker, members, title):
        return QuizTopic(title=title, about=entity.id, entities=members)
    answers = [candidate.truths[0].entity for candidate in own if candidate.truths[0].entity is not None]
    if len(own) >= MIN_QUESTIONS or (len(own) >= MIN_FACTS and next(picker.candidates(answers, title=title), None)):
        return QuizTopic(title=title, about=entity.id, entities=(entity.id,))
    # Little may be said of Africa, and much of the countries that are in it.
    knowledge = picker.view.knowledge
    pointing = [r.far_ends() for r in knowledge.relations([entity.id], MAX_MEMBERS) if _contains(picker, r)]
    gathered = _by_fame(picker, max(pointing, key=len, default=[]))
    return QuizTopic(title=title, about=entity.id, entities=gathered) if _make_a_quiz(picker, gathered, title) else None


def _contains(picker: Picker, relation: Relation) -> bool:
    """A quiz on those who speak a language is none on the language. A column that nobody foresaw may group its rows."""
    meaning = picker.view.meanings.of_property.get(relation.property_id)
    if not relation.backwards or picker.referents.is_abstract(relation.entity_id):
        return False
    return not (meaning and meaning.topic) or meaning.topic.key in _GROUPING


def _group(picker: Picker, words: str) -> QuizTopic | None:
    """The rows of a table that these words are the heading of, or a value in, or all of a file that is called so."""
    knowledge, forms = picker.view.knowledge, [words, *_singulars(words)]
    of_kind = list(islice(picker.view.catalogue.of_kind(folded_words(words)), MAX_GATHERED))
    stored = (gather(knowledge, forms, MAX_GATHERED) for gather in (groups.sharing_a_text, groups.in_file_named))
    for gathered in chain([of_kind], stored):
        if _make_a_quiz(picker, members := _by_fame(picker, gathered), words):
            return QuizTopic(title=words, entities=members)
    return None


def _make_a_quiz(picker: Picker, members: Sequence[int], title: str) -> bool:
    enough = islice(picker.candidates_among(members, title=title), MIN_QUESTIONS)
    return len(members) >= MIN_MEMBERS and len(list(enough)) == MIN_QUESTIONS


def _by_fame(picker: Picker, members: Sequence[int]) -> tuple[int, ...]:
    found = picker.view.knowledge.entities(members)
    return tuple(sorted(found, key=lambda member: -found[member].weight)[:MAX_MEMBERS])


def _loosely(picker: Picker, words: str, random: Random) -> QuizTopic | Posed:
    """Words that name no entity may run through many abstracts, or be a name misspelt."""
    knowledge, forms = picker.view.knowledge, {name_key(form) for form in (words, *_singulars(words))}
    members = []
    if content(folded_words(words)):
        passages = knowledge.passages(knowledge.search(terms(words), MAX_MEMBERS))
        members = [p.entity_id for p in passages if any(form in name_key(p.text[:100]) for form in forms)]
    named = [mention for mention in mentions(knowledge, words, typos=True) if mention.strength > 0.5]
    if len(set(members)) >= 2 * MIN_MEMBERS or (len(set(members)) >= MIN_MEMBERS and not named):
        return QuizTopic(title=words, entities=tuple(dict.fromkeys(members))[:MAX_MEMBERS])
    near = [m.entity_id for mention in apart(named) for m in mention.matches[:2] if m.naming is not Naming.PART]
    return Posed(outcome="unknown", suggestions=_suggested(picker, _spelt_alike(picker, words) + near, random))


def _spelt_alike(picker: Picker, words: str) -> list[int]:
    """A slip leaves the start of a name as it was, or else another of its words."""
    knowledge, key = picker.view.knowledge, name_key(words)
    found = [entity for size in (len(key), 5, 3) for entity in knowledge.starting_with(key[:size], MAX_MEMBERS // 4)]
    found += [match.entity_id for matches in knowledge.named(folded_words(words)[:8]).values() for match in matches]
    likeness = {
        entity.id: max(1 if name.startswith(key) else Indel.normalized_similarity(key, name) for name in names)
        for entity in knowledge.entities(found).values()
        if key and (names := [*map(name_key, entity.names)])
    }
    return sorted((entity for entity in likeness if likeness[entity] >= MIN_LIKENESS), key=lambda e: -likeness[e])


def _suggested(picker: Picker, near: list[int], random: Random) -> tuple[Choice, ...]:
    """Topics that do make a quiz: those near what was asked for, and then some well-known ones."""
    knowledge, found = picker.view.knowledge, dict[str, Choice]()
    known = browsing.well_known(knowledge, 10 * SUGGESTIONS)
    richness = Counter(candidate.relation.entity_id for candidate in picker.candidates(known))
    known.sort(key=lambda entity: random.random() * RICH - min(richness[entity], RICH))
    for entity in knowledge.entities([*near[:SUGGESTIONS], *known]).values():
        if topic := _playable(picker, entity):
            found.setdefault(topic.title, Choice(label=topic.title, message=handle(entity.id)))
        if len(found) == SUGGESTIONS:
            break
    return tuple(found.values())


def _told_apart(picker: Picker, entity: Entity) -> Choice:
    detail = entity.description(picker.language) or "".join(picker.referents.kinds(entity.id)[:1]) or entity.key
    return Choice(label=f"{picker.stating.label(entity.id)} ({detail[:70]})", message=handle(entity.id))
