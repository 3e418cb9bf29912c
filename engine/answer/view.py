"""The knowledge as one turn sees it. Whatever is read is kept for that turn."""

import re
from collections.abc import Collection

from engine.answer.catalogue import Catalogue
from engine.answer.language.meaning import Meanings
from engine.answer.link.profile import Profiles
from kb.lookup import Knowledge
from kb.model import Relation
from kb.text import name_key

MAX_BACKWARDS = 5
MIN_QUOTE_CHARS = 5


class View:
    def __init__(self, knowledge: Knowledge, meanings: Meanings, catalogue: Catalogue) -> None:
        self.knowledge = knowledge
        self.meanings = meanings
        self.catalogue = catalogue
        self.profiles = Profiles(knowledge, meanings)
        self._relations: dict[int, list[Relation]] = {}
        self._quotable: dict[int, list[str]] = {}

    def relations(self, ids: Collection[int]) -> list[Relation]:
        if missing := set(ids) - self._relations.keys():
            self._relations |= {entity: [] for entity in missing}
            for relation in self.knowledge.relations(missing, MAX_BACKWARDS):
                self._relations[relation.entity_id].append(relation)
        return [relation for entity in ids for relation in self._relations[entity]]

    def neighbours(self, ids: Collection[int]) -> set[int]:
        return {end for relation in self.relations(ids) for end in relation.far_ends()}

    def quotable(self, entity: int) -> list[str]:
        """Its texts, and their clauses, by which it can be recognised in a dialogue that does not name it."""
        if entity not in self._quotable:
            texts = [fact.text for relation in self.relations([entity]) for fact in relation.facts if fact.text]
            texts += [passage.text[:1000] for passage in self.knowledge.passages([entity])]
            keys = (name_key(clause) for text in texts for clause in re.split(r"[，。；,;]", text))
            self._quotable[entity] = [key for key in keys if len(key) >= MIN_QUOTE_CHARS]
        return self._quotable[entity]
