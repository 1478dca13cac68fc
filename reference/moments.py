"""Variance and covariance, with divisor n unless the name says otherwise."""

from typing import Any

from subspec.reference.centering import center
from subspec.reference.clauses import implements
from subspec.reference.validation import Array


@implements("variance.definition")
def variance(a: Array) -> Any:
    """Of a vector, or of each column of a matrix."""
    return (center(a) ** 2).sum(axis=0) / len(a)


@implements("covariance.pair")
def pair_covariance(a: Array, b: Array) -> Any:
    return center(a) @ center(b) / len(a)


@implements("covariance.matrix", "covariance.matrix-form")
def covariance(X: Array) -> Array:
    Xc = center(X)
    return Xc.T @ Xc / len(X)


@implements("covariance.unbiased", "covariance.divisor")
def unbiased_covariance(X: Array) -> Array:
    n = len(X)
    if n < 2:
        raise ValueError(f"the unbiased covariance needs at least two rows, not {n}")
    return covariance(X) * n / (n - 1)


@implements("covariance.quadratic-form", "pca.objective")
def projected_variance(X: Array, w: Array) -> Any:
    return w @ covariance(X) @ w


@implements("pca.gram-duality")
def gram_matrix(X: Array) -> Array:
    Xc = center(X)
    return Xc @ Xc.T
