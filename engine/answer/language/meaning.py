"""Scores how well a question fits each property, forwards and backwards: by its words, and by its embedding."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.answer.language.grammar import (
    FUNCTION_WORDS,
    NARROWING,
    PREPOSITIONS,
    QUESTION_WORDS,
    SLOT,
    as_one_word,
    content,
    rarity,
    root,
    wanted,
    word_set,
)
from engine.answer.language.phrasebook import Topic, topics
from engine.encoder import Encoder, Vectors
from kb.model import Entity
from kb.text import HAN, folded_words

SAME_MEANING = 0.92  # a label this close to a topic's name takes up that topic
_NOISE = word_set("a an the is are was were do does did name 吗呢吧啊呀了你")
VERBAL = re.compile(rf"(?:\b(?:{'|'.join(PREPOSITIONS)})|ed)$|^(?:has|is|\w+ed) ")


def slotted_words(text: str) -> list[str]:
    """Folded words, with each X kept as the slot."""
    parts = re.split(rf"(?<![A-Za-z]){SLOT}(?![A-Za-z])", text)
    return [word for part in parts for word in (SLOT, *folded_words(part))][1:]


def roots(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(root(word) for text in texts for word in content(slotted_words(text)))


@dataclass(frozen=True)
class Meaning:
    """What a question can be asking for: a property of the knowledge base, or a topic that it may lack."""

    row: int
    labels: tuple[str, ...]
    names: tuple[str, ...]
    topic: Topic | None

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        topic = self.topic
        return roots([*self.names, *((*topic.names, *topic.asks, *topic.inverse) if topic else ())])

    @cached_property
    def sayable(self) -> frozenset[str]:
        """What a reply may state it with. Not all that asks for it: "filmed in" may ask for a country of origin."""
        topic = self.topic
        return roots([*self.labels, *((*topic.names, topic.says) if topic else self.names)])

    @cached_property
    def verbs(self) -> frozenset[str]:
        """Words that ask for it in place of its name: "born", "borders"."""
        return roots([self.topic.says] if self.topic else [])

    def is_said_in(self, said: set[str]) -> bool:
        verbs = {word for word in self.verbs if not HAN.match(word)}
        return any(name <= said for name in self.name_roots) or bool(verbs & said)

    def deeds_of(self, kinds: frozenset[str]) -> frozenset[str]:
        """A composer's notable work was composed, whoever asks who wrote it."""
        deeds = (deed.split(":") for deed in (self.topic.deeds if self.topic else ()))
        return roots(verbs for verbs, doers in deeds if any(roots([doer]) <= kinds for doer in doers.split()))

    @cached_property
    def answers_where(self) -> bool:
        return any(wanted(slotted_words(question)) == "place" for question in (self.topic.asks if self.topic else ()))

    @cached_property
    def label_roots(self) -> list[frozenset[str]]:
        return [found for label in self.labels if (found := roots([label]))]

    @cached_property
    def name_roots(self) -> list[frozenset[str]]:
        names = (*self.names, *(self.topic.names if self.topic else ()))
        return [found for name in names if (found := roots([name]))]


@dataclass(frozen=True)
class Fit:
    """One question against every meaning. Both are [meanings, 2]: forwards, backwards."""

    wording: Vectors
    sense: Vectors


class Meanings:
    def __init__(self, encoder: Encoder, properties: Sequence[Entity]) -> None:
        self._encoder = encoder
        self.all = [Meaning(row, (), topic.names, topic) for row, topic in enumerate(topics())]
        self.of_property: dict[int, Meaning] = {}
        for prop, topic in zip(properties, self._topics_of(properties), strict=True):
            joined = [word for label in prop.labels.values() if (word := as_one_word(label))]
            labels, names = (*prop.labels.values(), *joined), tuple(dict.fromkeys([*prop.names, *joined]))
            meaning = Meaning(len(self.all), labels, names, topic)
            self.of_property[prop.id] = meaning
            self.all.append(meaning)
        topic_rows = {topic.key: row for row, topic in enumerate(topics())}
        self._topic_row = [topic_rows[m.topic.key] if m.topic else m.row for m in self.all]
        self.vocabulary = frozenset().union(*(meaning.vocabulary for meaning in self.all[: len(topics())]))

        self._known_roots = frozenset().union(*(meaning.vocabulary for meaning in self.all))
        self._spellings = sorted({w for topic in topics() for p in topic.names + topic.asks for w in folded_words(p)})

        sides = [(meaning, backwards) for meaning in self.all for backwards in (False, True)]
        self._wordings = _WordingIndex([[*_asks(*side), *_framed(*side)] for side in sides], 2 * len(topics()))
        embedded = [[*_asks(*side), *side[0].names] for side in sides]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(text for group in embedded for text in group))}
        self._vectors = encoder.encode_cached(list(distinct))
        self._vector_rows = np.array([distinct[text] for group in embedded for text in group])
        self._vector_starts = np.cumsum([0, *map(len, embedded)])[:-1]

    def with_topic(self, *keys: str) -> set[int]:
        return {prop for prop, meaning in self.of_property.items() if meaning.topic and meaning.topic.key in keys}

    def is_held(self, meaning: Meaning) -> bool:
        return bool(meaning.labels or (meaning.topic and self.with_topic(meaning.topic.key)))

    def knows(self, word: str) -> bool:
        """Some property is asked for with this word."""
        return root(word) in self._known_roots

    def respelled(self, frame: str) -> str:
        """With a slip in one of the words that questions are made of put right: "capitol", "burried"."""

        def mended(match: re.Match[str]) -> str:
            word = match[0]
            if self.knows(word) or rarity(word) < 0.6:
                return word
            near = process.extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1)
            return near[0] if near and near[0][0] == word[0] else word

        return re.sub(r"\b[a-z]{6,}\b", mended, frame)

    def fit(self, questions: Sequence[str]) -> list[Fit]:
        """Each question has X for its entity."""
        fits = []
        for question, vector in zip(questions, self._encoder.encode(questions), strict=True):
            # Not `@`: a BLAS thread pool would spin against the model's.
            closeness = np.einsum("ij,j->i", self._vectors, vector)
            sense = np.maximum.reduceat(closeness[self._vector_rows], self._vector_starts)
            scores = (self._wordings.scores(slotted_words(question)).reshape(-1, 2), sense.reshape(-1, 2))
            fits.append(Fit(*(np.maximum(own, own[self._topic_row]) for own in scores)))
        return fits

    def _topics_of(self, properties: Sequence[Entity]) -> list[Topic | None]:
        named = [(name, topic) for topic in topics() for name in topic.names]
        by_words = {frozenset(folded_words(name)): topic for name, topic in reversed(named)}
        vectors = self._encoder.encode_cached([name for name, _ in named] + [p.label("en") for p in properties])
        found = []
        for prop, closeness in zip(properties, vectors[len(named) :] @ vectors[: len(named)].T, strict=True):
            labels = [folded_words(label) for label in prop.labels.values()]
            topic = next(filter(None, (by_words.get(frozenset(label)) for label in labels)), None)
            english = folded_words(prop.label("en"))
            # "owner of" and "former owner" are close to "owner", and mean something else.
            if not (topic or VERBAL.search(prop.label("en")) or any(map(NARROWING.fullmatch, english))):
                if "per" in english:  # "price per night"
                    topic = by_words.get(frozenset(english[: english.index("per")]))
                elif len(english) > 2 and all(map(str.isascii, english)):  # a nested field, such as "birth place city"
                    topic = by_words.get(frozenset(english[:2]))
                if not topic and HAN.search(label := prop.label("en")):  # a compound's head is last: 专辑时长
                    heads = (by_words.get(frozenset(label[start:])) for start in range(1, len(label) - 1))
                    topic = next(filter(None, heads), None)
                if not topic and closeness.max() >= SAME_MEANING:
                    topic = named[closeness.argmax()][1]
            found.append(topic)
        return found


def _asks(meaning: Meaning, backwards: bool) -> tuple[str, ...]:
    if meaning.labels or not meaning.topic:
        return ()
    return meaning.topic.inverse if backwards and not meaning.topic.mutual else meaning.topic.asks


def _framed(meaning: Meaning, backwards: bool) -> list[str]:
    """The plainest questions that can be made of a property's names."""
    framed: list[str] = []
    frames: tuple[str, ...]
    for name in meaning.names:
        if HAN.search(name):
            frames = ("X是什么的{}", "哪个的{}是X") if backwards else ("X的{}是什么", "X的{}")
        elif VERBAL.search(name):
            frames = ("what {} X",) if backwards else ("X {} what", "what X {}")
        else:
            frames = ("X {} of what", "what has {} X") if backwards else ("what {} of X", "what X's {}")
        framed += [frame.format(name) for frame in frames]
    return framed


class _WordingIndex:
    """The best cosine in each group of phrases, over words and pairs of words weighted by TF-IDF."""

    def __init__(self, groups: list[list[str]], fixed_groups: int) -> None:
        phrases = [[slotted_words(phrase) for phrase in group] for group in groups]
        # Counted in the phrasebook alone, so that a score does not depend on what else the knowledge base holds.
        self._spread = Counter(r for group in phrases[:fixed_groups] for r in {root(w) for p in group for w in p})
        self._starts = np.cumsum([0, *map(len, groups)])
        postings = defaultdict(list)
        for row, phrase in enumerate(phrase for group in phrases for phrase in group):
            for term, weight in self._weighted(phrase).items():
                postings[term].append((row, weight))
        self._postings = {term: tuple(map(np.array, zip(*found, strict=True))) for term, found in postings.items()}

    def scores(self, question: list[str]) -> Vectors:
        cosines = np.zeros(self._starts[-1], np.float32)
        for term, weight in self._weighted(question).items():
            if term in self._postings:
                rows, weights = self._postings[term]
                cosines[rows] += weight * weights
        return np.maximum.reduceat(cosines, self._starts[:-1])

    def _weighted(self, phrase: list[str]) -> dict[str, float]:
        single = [(root(word), self._weight(word)) for word in phrase if word not in _NOISE]
        terms = dict(single) | {f"{a} {b}": 0.3 * (first + second) for (a, first), (b, second) in pairwise(single)}
        norm = math.hypot(*terms.values())
        return {term: weight / norm for term, weight in terms.items()}

    def _weight(self, word: str) -> float:
        if word == SLOT or word in FUNCTION_WORDS:
            return 0.45 if word in QUESTION_WORDS - {"what", "which"} or word in "谁哪几" else 0.15
        return 1 - 0.14 * math.log1p(min(self._spread[root(word)], 40))
