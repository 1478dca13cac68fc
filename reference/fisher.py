"""Fisher's discriminant for two classes."""

from typing import Any

import numpy as np

from subspec.reference.centering import center
from subspec.reference.clauses import implements
from subspec.reference.decompositions import solve
from subspec.reference.scatter import class_means, within_scatter
from subspec.reference.validation import Array, Labels


@implements("lda.two-class.between")
def mean_difference(X: Array, y: Labels) -> Array:
    means = class_means(center(X), y)
    if len(means) != 2:
        raise ValueError(f"y must have exactly two classes, not {len(means)}")
    return means[0, :] - means[1, :]


@implements("lda.two-class.between")
def two_class_between(X: Array, y: Labels) -> Array:
    delta = mean_difference(X, y)
    return np.outer(delta, delta)


@implements("lda.two-class.criterion", "lda.two-class.rayleigh")
def fisher_criterion(X: Array, y: Labels, v: Array) -> Any:
    return (v @ mean_difference(X, y)) ** 2 / _projected_scatter(within_scatter(X, y), v)


@implements("lda.gradient")
def fisher_gradient(X: Array, y: Labels, v: Array) -> Array:
    B, Sw = two_class_between(X, y), within_scatter(X, y)
    J: float = fisher_criterion(X, y, v)
    within: float = _projected_scatter(Sw, v)
    return 2 * (B @ v - Sw @ v * J) / within


@implements("lda.two-class.direction")
def fisher_direction(X: Array, y: Labels) -> Array:
    return solve(within_scatter(X, y), mean_difference(X, y), "the within-class scatter Sw")


def _projected_scatter(Sw: Array, v: Array) -> Any:
    scatter = v @ Sw @ v
    if scatter == 0:
        raise ValueError("the classes have no scatter along v: v is zero, or Sw is singular")
    return scatter
