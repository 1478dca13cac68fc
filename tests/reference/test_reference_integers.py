"""No formula wraps round on integers, and none answers a question that has no answer."""

import inspect
from fractions import Fraction

import numpy as np
import pytest

from subspec import reference

X = np.array([[120, 3, 77], [5, 110, 9], [90, 100, 127], [1, 64, 2], [70, 8, 101], [33, 125, 60], [99, 2, 4]])
S = np.array([[120, 70, 10], [70, 110, 20], [10, 20, 100]])
GRAPH = np.minimum(X @ X.T // 200, 127)
ARRAYS = {
    **dict.fromkeys(["X", "Xc", "rows", "Y"], X),
    **dict.fromkeys(["S", "C", "Sw", "noise"], S),
    **dict.fromkeys(["Sb", "signal", "A", "means"], S[::-1, ::-1]),
    **dict.fromkeys(["a", "x", "mu", "mu1", "eigenvalues", "kappa", "priors"], np.array([127, 100, 90])),
    **dict.fromkeys(["b", "w", "v", "mu2", "scales", "column_variances"], X[2]),
    **dict.fromkeys(["K", "K_new", "distances", "geodesics", "R"], GRAPH),
    "W": S,
    "V": S[:, :1],
    "P": S[:, :2],
    "Z": X,
    "U": X,
    "new": X[:2] // 2,
    "images": X,
}
OTHERS = {
    "y": np.array([0, 0, 0, 1, 1, 1, 1]),
    "k": 1,
    "n_neighbors": 3,
    "multiplier": 3,
    "fraction": 0.5,
    "share": 0.5,
    "reg": 1e9,
}
TAKE_NO_DATA = {
    "implements",
    "centering_matrix",
    "class_projector",
    "class_sizes",
    "selection_matrix",
    "merge",
}
FUNCTIONS = [name for name in reference.__all__ if name.islower() and name not in TAKE_NO_DATA]


def outputs(name, dtype, scale):
    function, arrays = getattr(reference, name), ARRAYS | ({"A": GRAPH} if name == "lpp" else {})
    given = OTHERS | {key: (array * scale).astype(dtype) for key, array in arrays.items()}
    if name == "kernel_lda":
        given["reg"] = 100.0 * scale**2
    value = function(**{key: given[key] for key in inspect.signature(function).parameters if key in given})
    if isinstance(value, reference.Summary):
        return value.mean, value.factor, value.low - value.high
    return value if isinstance(value, tuple) else (value,)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_narrow_numbers_give_what_float64_gives(name):
    for dtype, scale in ("uint8", 2), ("int8", 1), ("int64", 2**56), ("float16", 256):
        for got, right in zip(outputs(name, dtype, scale), outputs(name, float, scale), strict=True):
            assert np.isfinite(right).all()
            np.testing.assert_allclose(got, right, rtol=1e-12, err_msg=dtype)


def test_a_class_with_no_prior_gets_no_probability_however_near():
    means = np.array([[0.0], [100.0], [101.0]])
    posterior = reference.gaussian_posterior(means[:1], means, np.eye(1), np.array([0, 0.5, 0.5]))
    np.testing.assert_allclose(posterior, [[0, 1, np.exp(-100.5)]], rtol=1e-10)


@pytest.mark.parametrize("priors", [[0, 0], [-0.5, 1.5], [np.nan, 1], [np.inf, 1]])
def test_priors_that_are_no_probabilities_are_refused(priors):
    with pytest.raises(ValueError, match="priors"):
        reference.gaussian_posterior(np.eye(2), np.eye(2), np.eye(2), np.array(priors))


@pytest.mark.parametrize("fraction", [95, 1.0001, 0, -0.5, np.nan])
def test_a_fraction_outside_the_unit_interval_is_refused(fraction):
    with pytest.raises(ValueError, match=r"0\.95 is for 95%"):
        reference.components_for([3, 2, 1], fraction)


def test_the_whole_variance_needs_no_component_beyond_the_rank():
    assert [reference.components_for(values, 1) for values in ([3, 2, 1], [3, 2, 0], [3, 2, -1e-15])] == [
        3,
        2,
        2,
    ]


def test_a_ratio_to_no_noise_is_refused():
    with pytest.raises(ValueError, match="no noise"):
        reference.signal_to_noise(np.eye(2), np.diag([0, 1]), np.array([1, 0]))


def test_integers_stay_exact_beside_fractions():
    whole, thirds = np.array([2**60 + 1, 1]), np.array([Fraction(1, 3), Fraction(2, 3)])
    assert reference.inner_product(whole, thirds) == Fraction(2**60 + 3, 3)


def test_float32_is_not_widened():
    single = X[0].astype(np.float32)
    assert reference.inner_product(single, single).dtype == np.float32
