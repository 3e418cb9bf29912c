import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.decoding.rules import PLAUSIBLE, adaptive, among_plausible, context_aware, paper


@given(seed=st.integers(0, 10**6), step=st.integers(0, 5), spread=st.floats(0.5, 6))
def test_skipping_the_counterfactual_never_changes_a_choice(seed, step, spread):
    factual, counterfactual = np.random.default_rng(seed).normal(0, spread, (2, 8))
    p, p_hat = (np.exp(logits) / np.exp(logits).sum() for logits in (factual, counterfactual))
    scores = p - 0.3**step * p_hat
    assert paper(factual, lambda: counterfactual, step) == scores.argmax()
    scores[p < PLAUSIBLE * p.max()] = -np.inf
    assert among_plausible(factual, lambda: counterfactual, step) == scores.argmax()


def test_the_default_rule_never_takes_an_unlikely_token_for_its_noise():
    factual, counterfactual = np.log([[0.90, 0.098, 0.002], [0.901, 0.0985, 0.0005]])
    assert paper(factual, lambda: counterfactual, 0) == 2
    assert among_plausible(factual, lambda: counterfactual, 0) == 0


@pytest.mark.parametrize("rule", [context_aware, adaptive])
def test_contrast_favours_what_the_knowledge_raised(rule):
    informed, uninformed = np.log([[0.5, 0.45, 0.05], [0.94, 0.01, 0.05]])
    assert rule(informed, lambda: uninformed, 0) == 1
    assert rule(informed, lambda: informed, 0) == 0
