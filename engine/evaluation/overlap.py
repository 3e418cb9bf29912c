"""The usual word-overlap metrics, from sacreBLEU and NLTK. A Han character counts as a word."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

from engine.evaluation.scoring import tokens

LIBRARIES = ("sacrebleu", "nltk")


@cache
def is_installed() -> bool:
    return all(map(find_spec, LIBRARIES))


def bleu(reply: str, reference: str) -> float:
    """Smoothed sentence BLEU-4, from 0 to 1."""
    from sacrebleu import sentence_bleu

    return float(sentence_bleu(" ".join(tokens(reply)), [" ".join(tokens(reference))], tokenize="none").score) / 100


def gleu(question: str, references: Sequence[str]) -> float:
    """Google BLEU against the closest reference."""
    from nltk.translate.gleu_score import sentence_gleu

    return float(sentence_gleu([*map(tokens, references)], tokens(question)))


def knowledge_f1(reply: str, knowledge: str) -> float:
    """Between the words of a reply and those of the facts that it should state."""
    from nltk.metrics.scores import f_measure

    return float(f_measure({*tokens(knowledge)}, {*tokens(reply)}) or 0)


def distinct(replies: Sequence[str], n: int) -> float | None:
    """Different n-grams, as a share of all (Li et al. 2016)."""
    from nltk import FreqDist, ngrams

    counts = FreqDist(gram for reply in replies for gram in ngrams(tokens(reply), n))
    return round(counts.B() / counts.N(), 3) if counts else None
