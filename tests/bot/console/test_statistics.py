"""Against statsmodels and SciPy."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import ttest_ind
from statsmodels.regression.linear_model import OLS
from statsmodels.stats import inter_rater, proportion

from bot.oversight import statistics
from bot.oversight.review.labels import majority
from bot.oversight.statistics import Moments

counts = st.lists(st.integers(1, 40), min_size=2, max_size=12).filter(lambda some: len(set(some)) > 1)
shares = st.integers(1, 50).flatmap(lambda people: st.tuples(st.integers(0, people), st.just(people)))


@given(st.integers(2, 3).flatmap(lambda n: st.lists(st.tuples(*[st.sampled_from("fgs")] * n), min_size=1)))
def test_kappa_is_fleiss(ballots):
    assume(len({label for item in ballots for label in item}) > 1)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ballots)[0])
    assert statistics.fleiss_kappa(Counter([*ballots, ("f",)])).kappa == pytest.approx(expected, abs=1e-9)


def test_kappa_is_withheld_where_it_is_undefined():
    assert statistics.fleiss_kappa({("f",): 3}) is None
    assert statistics.fleiss_kappa({("f", "f"): 3}).kappa is None


def test_a_majority_is_more_than_half():
    assert list(map(majority, ["f", "f,s", "f,s,s", "f,g,s"])) == ["f", None, "s", None]


@given(st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=9), min_size=2, max_size=12))
def test_a_ratio_has_the_interval_of_a_regression_clustered_by_person(ratings):
    found = statistics.ratio(Moments.of((sum(own), len(own)) for own in ratings), 1)
    assume(found.low is not None)
    values, groups = np.concatenate(ratings), np.repeat(range(len(ratings)), list(map(len, ratings)))
    fit = OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    assert [found.low, found.high] == pytest.approx(fit.conf_int()[0].clip(0, 1))


@given(counts, counts)
def test_a_difference_of_means_is_welchs(treated, control):
    means = (statistics.ratio(Moments.of((count, 1) for count in group)) for group in (treated, control))
    expected = ttest_ind(treated, control, equal_var=False).confidence_interval()
    assert statistics.difference_of_ratios(*means)[1:3] == pytest.approx(tuple(expected))


@given(shares, shares)
def test_shares_are_wilsons_and_their_difference_newcombes(treated, control):
    pair = statistics.share(*treated), statistics.share(*control)
    assert pair[0][1:3] == pytest.approx(proportion.proportion_confint(*treated, method="wilson"), abs=1e-9)
    expected = proportion.confint_proportions_2indep(*treated, *control, method="newcomb")
    assert statistics.difference_of_shares(*pair)[1:3] == pytest.approx(expected, abs=1e-9)
