"""Writes tests/fixtures/oracle.json: the values that SciPy and statsmodels give. Run: python3 tests/stats/oracle.py"""
import json
from itertools import product
from pathlib import Path

import numpy as np
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint


def mid_p(b, c):
    return min(1, 2 * stats.binom.cdf(min(b, c), b + c, 0.5) - stats.binom.pmf(min(b, c), b + c, 0.5))


def tango(b, c, n):
    """From the definition: the constrained likelihood is maximised numerically, not by Tango's closed form."""

    def score(delta):
        def loss(q):
            return -stats.multinomial.logpmf([b, c, n - b - c], n, [q + delta, q, 1 - 2 * q - delta])

        q = optimize.minimize_scalar(loss, bounds=(max(0, -delta), (1 - delta) / 2), method="bounded", options={"xatol": 1e-12}).x
        return (b - c - n * delta) / np.sqrt(n * (2 * q + delta * (1 - delta)))

    z, seen = stats.norm.ppf(0.975), (b - c) / n
    return [optimize.brentq(lambda d: score(d) - z, -0.999, seen - 1e-6), optimize.brentq(lambda d: score(d) + z, seen + 1e-6, 0.999)]


gaps = [0.5, -0.25, 1, 0.75, 0, 0.15, -0.5, 0.85, 0.3, 0.6, -0.1, 0.4]
p_values = [0.01, 0.04, 0.03, 0.005, 0.6, 0.04]
times = [12, 480, 95, 33, 210, 77, 1500, 64]
resampled = stats.bootstrap((gaps,), np.mean, method="percentile", n_resamples=200_000, rng=1).confidence_interval
oracle = {
    "wilson": [[k, n, *proportion_confint(k, n, method="wilson")] for k, n in [(0, 10), (10, 10), (1, 30), (97, 100), (243, 300)]],
    "mid_p": [[b, c, mid_p(b, c)] for b, c in [(12, 30), (0, 5), (1, 0), (7, 7), (400, 480), (3, 60)]],
    "tango": [[b, c, n, *tango(b, c, n)] for b, c, n in [(12, 30, 300), (0, 5, 40), (7, 7, 50), (0, 0, 30), (20, 1, 25)]],
    "holm": [p_values, list(multipletests(p_values, method="holm")[1])],
    "permutation": [gaps, stats.permutation_test((gaps,), np.mean, permutation_type="samples", n_resamples=np.inf).pvalue],
    "bootstrap": [gaps, resampled.low, resampled.high],
    "quantiles": [times, *np.quantile(times, [0.5, 0.95])],
    "binomial": [[n, p, list(stats.binom.pmf(range(n + 1), n, p).round(12))] for n, p in product([30, 300], [0.5, 0.8, 0.97])],
}
Path(__file__).parent.parent.joinpath("fixtures", "oracle.json").write_text(json.dumps(oracle) + "\n")
