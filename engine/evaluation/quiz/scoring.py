"""What the paper's tables count in one generated turn. Nothing here is shared with the quiz's own checks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.answer.view import View
from engine.evaluation import overlap
from engine.evaluation.quiz.posing import Posed
from engine.quiz.referents import Referents
from engine.training.kgconv import Dialogue, Instance
from engine.training.tasks import Triple, triple_key

Measures = dict[str, float | None]  # None where one does not apply

TRIPLES = ("relevant", "exact", "other", "repeated", "other_entity", "other_property", "noise", "ill_formed", "unknown")
PARTS = ("unknown_subject", "unknown_property", "unknown_object")
QUESTIONS = ("gleu", "best_gleu", "own_words")
PRONOUNS = ("pronoun", "wrong_gender", "ambiguous")

_GENDERS = {
    **dict.fromkeys(("he", "him", "his", "他"), "male"),
    **dict.fromkeys(("she", "her", "hers", "她"), "female"),
    **dict.fromkeys(("it", "its", "它"), "neutral"),
}
_PRONOUN = re.compile(r"\b(?:he|him|his|she|hers?|its?)\b|(?<![其吉])[他她它]")


class Scorer:
    """`dialogues` are all of them, also those that were trained on: a triple that none has is `unknown`."""

    def __init__(self, view: View, dialogues: Sequence[Dialogue]) -> None:
        self._referents = Referents(view)
        self._references: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._entities: dict[str, int] = {}
        for turn in (turn for dialogue in dialogues for turn in dialogue.turns):
            self._references[turn.triple.key()] += turn.references
            self._entities |= _entities_in([turn.triple])
        self._parts = [set(part) for part in zip(*self._references, strict=False)]

    def measures(self, instance: Instance, posed: Posed | None) -> Measures:
        found: Measures = dict.fromkeys((*TRIPLES, *PARTS, *QUESTIONS, *PRONOUNS))
        if posed:
            found |= self._question(instance, posed)
        if posed and posed.triple is not None:
            key = triple_key(posed.triple)
            found |= self._triple(instance, key) | self._pronoun(instance, key, pronoun_in(posed))
        return {"posed": bool(posed)} | found

    def _triple(self, instance: Instance, key: tuple[str, ...]) -> Measures:
        """Table 3, whose kinds of irrelevant triple overlap, and the rows that Table 7 adds."""
        is_new, is_formed = key in _unasked(instance), len(key) == 3 and all(key)
        is_exact = is_new and key == instance.target.triple.key()
        distractor = {triple.key(): kind for triple, kind in instance.distractors.items()}.get(key)
        parts = zip(PARTS, key, self._parts, strict=False) if is_formed else ()
        return {
            "relevant": is_new,
            "exact": is_exact,
            "other": is_new and not is_exact,
            "repeated": key in {asked.triple.key() for asked in instance.task.history},
            "other_entity": distractor == "entity",
            "other_property": distractor == "property",
            "noise": distractor == "noise",
            "ill_formed": not is_formed,
            "unknown": is_formed and key not in self._references,
            **dict.fromkeys(PARTS, False),
            **{name: part not in known for name, part, known in parts},
        }

    def _question(self, instance: Instance, posed: Posed) -> Measures:
        """Table 4 holds a question against its own triple. Section 6.3 holds it against any that would be right."""
        own = self._references.get(triple_key(posed.triple or ""))
        right = [text for key in _unasked(instance) for text in self._references[key]]
        found: Measures = {"own_words": posed.own_words, "pronoun": bool(pronoun_in(posed))}
        if overlap.is_installed():
            for name, references in (("gleu", own), ("best_gleu", right)):
                found[name] = overlap.gleu(posed.question, references) if references else None
        return found

    def _pronoun(self, instance: Instance, key: tuple[str, ...], pronoun: str | None) -> Measures:
        """Table 5. It is ambiguous unless its referent is the last entity of its gender that the dialogue mentioned."""
        referent = (self._entities | _entities_in(instance.task.graph)).get(key[0]) if pronoun else None
        if not pronoun or referent is None:
            return {}
        mentioned = [end for asked in instance.task.history for end in asked.triple.ids[::2] if end is not None]
        alike = [entity for entity in mentioned if self._fits(pronoun, entity)]
        return {"wrong_gender": not self._fits(pronoun, referent), "ambiguous": alike[-1:] != [referent]}

    def _fits(self, pronoun: str, entity: int) -> bool:
        """As in the paper, what has no gender on record is neutral, and any pronoun fits another gender."""
        category = self._referents[entity].category
        return category == "non-binary" or _GENDERS[pronoun] == (
            category if category in ("male", "female") else "neutral"
        )


def pronoun_in(posed: Posed) -> str | None:
    """The first of the third person, unless it is part of the subject's name."""
    subject = (posed.triple or "").partition("|")[0].strip().lower()
    question = posed.question.lower()
    found = _PRONOUN.search(question.replace(subject, " ") if _PRONOUN.search(subject) else question)
    return found[0] if found else None


def _unasked(instance: Instance) -> set[tuple[str, ...]]:
    asked = {turn.triple.key() for turn in instance.task.history}
    return {turn.triple.key() for turn in instance.dialogue.turns} - asked


def _entities_in(triples: Iterable[Triple]) -> dict[str, int]:
    ends = (end for triple in triples for end in zip(triple.key()[::2], triple.ids[::2], strict=False))
    return {name: entity for name, entity in ends if entity is not None}
