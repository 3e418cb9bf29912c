"""What is compared: a model, a decoder, the knowledge that it gets, and whether the check is on."""

from collections.abc import Sequence
from functools import partial
from inspect import signature
from itertools import product
from typing import Literal

from pydantic import BaseModel

from engine.decoding.rules import DECODINGS, Decoding

Knowledge = Literal["selected", "matched", "mismatched", "redundant"]
Opening = Literal["sentence", "number", "fact"]


class System(BaseModel, frozen=True):
    model: str
    knowledge: Knowledge = "selected"
    opening: Opening = "sentence"
    check: bool = True
    decoding: str
    alpha: float | None = None  # in place of the rule's own decay

    def decoder(self) -> Decoding:
        decoding = DECODINGS[self.decoding]
        if self.alpha is None:
            return decoding
        return decoding._replace(rule=partial(decoding.rule, decay=self.alpha))  # type: ignore[call-arg]

    def decoder_name(self) -> str:
        return self.decoding if self.alpha is None else f"{self.decoding} α={self.alpha:g}"


def decays(decoding: str) -> bool:
    return "decay" in signature(DECODINGS[decoding].rule).parameters


def every_system(
    models: Sequence[str],
    conditions: Sequence[Knowledge],
    openings: Sequence[Opening],
    checks: Sequence[bool],
    decodings: Sequence[str],
    alphas: Sequence[float],
) -> list[System]:
    """Each combination that differs from the others. Selected knowledge leaves the model nothing to choose."""
    systems = (
        System(
            model=model,
            knowledge=knowledge,
            opening="sentence" if knowledge == "selected" else opening,
            check=check,
            decoding=decoding,
            alpha=alpha,
        )
        for knowledge, model, opening, check, decoding in product(conditions, models, openings, checks, decodings)
        for alpha in (alphas if alphas and decays(decoding) else [None])
    )
    return list(dict.fromkeys(systems))


def baseline_of(system: System, systems: Sequence[System]) -> System | None:
    """The same with the first decoder. If it has that already, the first system that gets the same knowledge."""
    first = next(other for other in systems if other.knowledge == system.knowledge)
    alike = system.model_copy(update={"decoding": first.decoding, "alpha": first.alpha})
    return next((other for other in (alike, first) if other != system), None)
