"""What reviewers are asked: section 4 of the dual-decoding paper, and the quiz paper's human evaluation."""

from typing import NamedTuple


class Label(NamedTuple):
    value: str
    name: str
    meaning: str = ""


class Criterion(NamedTuple):
    key: str
    name: str
    question: str
    labels: tuple[Label, ...]

    def name_of(self, value: str | None) -> str:
        return next((label.name for label in self.labels if label.value == value), "No majority")


_NO_OR_YES = (Label("0", "No"), Label("1", "Yes"))
_THREE_STEPS = (Label("0", "0 · No"), Label("1", "1 · Partly"), Label("2", "2 · Yes"))

OF_REPLIES = (
    Criterion(
        "verdict",
        "Verdict",
        "What kind of reply is it?",
        (
            Label("factual", "Factual", "What it states is true"),
            Label("generic", "Generic", "It states no knowledge"),
            Label("spurious", "Spurious", "It states something false"),
        ),
    ),
    Criterion(
        "fine",
        "Fine label",
        "Which describes it best?",
        (
            Label("entailment", "Entailment", "Supported by the facts shown"),
            Label("erudite", "Erudite", "Not in the facts shown, but correct"),
            Label("info-generic", "Info-generic", "Too vague to check"),
            Label("experience", "Experience", "Speaks of its own life or opinions"),
            Label("uncooperative", "Uncooperative", "Evades what was asked"),
            Label("off-topic", "Off-topic", "About something else"),
            Label("contradiction", "Contradiction", "Conflicts with the facts shown"),
        ),
    ),
    Criterion("coherence", "Coherence", "Does it fit the conversation?", _THREE_STEPS),
    Criterion("informativeness", "Informativeness", "Is it informative?", _THREE_STEPS),
    Criterion("inconsistency", "Inconsistency", "Does it conflict with what was said before?", _NO_OR_YES),
    Criterion("hallucination", "Hallucination", "Does it hold a factual error?", _NO_OR_YES),
)
OF_QUESTIONS = (
    Criterion("fluency", "Fluency", "Is the question fluent?", _NO_OR_YES),
    Criterion("repetition", "Repetition", "Does it repeat what the quiz already covered?", _NO_OR_YES),
    Criterion(
        "quiz-coherence",
        "Coherence",
        "How well does it follow from the quiz so far?",
        (Label("low", "Low"), Label("medium", "Medium"), Label("high", "High")),
    ),
)
