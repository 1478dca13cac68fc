from collections.abc import Sequence
from typing import Any

import numpy as np

from subspec.properties import changes as shared_changes
from subspec.properties.case import Case
from subspec.properties.changes import changes_in
from subspec.properties.conventions import COMMON, Convention
from subspec.properties.fit import checks_in
from subspec.properties.method import Feature, Method, Trial
from subspec.properties.mistake import Textbook
from subspec.properties.pca import changes, checks, families
from subspec.properties.pca.fit import PcaFit
from subspec.properties.pca.oracle import Spectrum
from subspec.properties.traits import LARGE

FEW = 3
"""Components of the user's large data, whose scores would otherwise be as large as itself."""


def probe(n: int, d: int, k: int) -> Case:
    rows = np.random.default_rng(n).integers(-4, 10, (n + 2, d)) * (1.0 + np.arange(d) % 3)
    return Case(rows[:n], k, new=rows[n:], Z=families.some_scores(k), family="probe")


def _answered(trials: Sequence[Trial]) -> bool:
    return all(t.fit.outputs and not t.fit.result.problems and not t.fit.misshapen for t in trials)


def _count_follows_fraction(trials: Sequence[Trial]) -> bool:
    """Code that merely truncates 0.9 to an integer offers no such feature."""
    low, high = (sum(np.size(value) for value in t.fit.result.outputs.values()) for t in trials)
    return low < high and "fit" not in trials[0].fit.result.problems


class Pca(Method):
    name = "pca"
    reference = "subspec.reference:PCA"
    Fit = PcaFit
    checks = checks_in(checks)
    changes = changes_in(changes, shared_changes)
    ladders = families.LADDERS
    large_ladders = families.LARGE_LADDERS
    choices = (
        Convention("divisor", ("n-1", "n", "1"), "what the scatter is divided by to give a variance", True),
        Convention("scores", ("plain", "whitened", "unit-norm"), "the scale of the scores", True),
        Convention("centred", ("yes", "no"), "whether the scores have the mean subtracted"),
        Convention("scaling", ("none", "standard", "range"), "what each column is divided by first"),
        Convention("scaling-divisor", ("n", "n-1"), "the divisor of a column's standard deviation", True),
        *COMMON,
    )
    features = (
        Feature(
            "partial-fit",
            "whether it can be fitted in batches",
            lambda: [probe(13, 5, 5).but(batches=(13,))],
            lambda trials: "fit" not in trials[0].fit.result.problems,
            "pca.incremental",
        ),
        Feature(
            "fraction",
            "whether k may be a share of the variance",
            lambda: [probe(13, 5, k).but(fraction=share, Z=None) for k, share in [(1, 0.05), (5, 0.999)]],
            _count_follows_fraction,
            "pca.variance-fraction",
        ),
        Feature(
            "sparse",
            "whether it takes SciPy's sparse arrays",
            lambda: [probe(13, 5, 2).but(layout="sparse")],
            _answered,
            "model.sparse",
        ),
    )
    families = families.FAMILIES

    def probes(self) -> Sequence[Case]:
        return probe(7, 3, 2).but(entry="fit_transform"), probe(13, 5, 3)

    def most_components(self, case: Case) -> int:
        return min(case.n, case.d)

    def textbook(self) -> type[Textbook]:
        from subspec.properties.pca.mistakes import TextbookPca

        return TextbookPca

    def mended(self, case: Case) -> Case | None:
        if case.batches:
            if case.batches[0] < max(case.d, 2):
                return None
            case = case.but(k=case.d)
        if case.fraction and case.n > 1 and case.d > 0:
            case = case.but(k=Spectrum(case.X).count_for(case.fraction) or 0)
        if case.Z is not None:
            case = case.but(Z=families.some_scores(min(case.k, *case.X.shape), len(case.Z)))
        return super().mended(case)

    def case_from(self, X: Any, y: Any = None, k: int | None = None) -> Case:
        case = super().case_from(X, y, k or min(len(X) - 1, X.shape[1], FEW if X.size > LARGE else len(X)))
        return families.with_k(case, case.k)


METHOD = Pca()
