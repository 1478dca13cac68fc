"""Tells ordinary data, such as a textbook's examples have, from the edges of a method's domain."""

import numpy as np

from subspec.properties.core.case import Case
from subspec.properties.core.comparison import Comparison
from subspec.properties.core.traits import class_sizes, has_plain_labels

FAMILIES = (
    *("probe", "given", "gaussian", "tall", "mid-sized"),
    *("two classes", "many classes", "sorted", "curved", "clusters"),
)
"""Each of the others is built around something unusual."""
APART = 1e-3
"""Eigenvalues are distinct if they differ by this share of the larger."""
SIZES = {"many rows", "many columns"}


def is_ordinary_family(name: str) -> bool:
    return name.removeprefix("classes: ") in FAMILIES


def looks_ordinary(case: Case) -> bool:
    """Whether the case is ordinary as far as can be told without the oracle."""
    is_plain_call = not case.history and not case.fraction and case.layout == "C" and case.writeable
    is_cut = case.d > case.k or (case.family == "given" and case.d > 1)  # The user's data keeps all.
    has_plain_shape = case.n > case.d and is_cut and (case.new is None or len(case.new) > 1)
    if not (is_ordinary_family(case.family) and is_plain_call and has_plain_shape):
        return False
    if case.family == "given":  # The user's own labels are the ones that matter.
        return bool(case.X.dtype == np.float64)
    sizes = class_sizes(case)
    return case.y is None or bool(has_plain_labels(case) and 2 < sizes.min() < sizes.max())


def is_ordinary(fit: Comparison) -> bool:
    """Whether the case is well conditioned, taller than wide, and has distinct eigenvalues."""
    if not looks_ordinary(fit.case):
        return False
    with np.errstate(all="ignore"):
        # These families hold float32 only for an implementation that works in it.
        if fit.hazards() - (SIZES if fit.case.family == "given" else {"float32"}):
            return False
        values = fit.true_values[: fit.case.k + 1]
        return bool((np.abs(np.diff(values)) > APART * np.abs(values[:-1])).all())
