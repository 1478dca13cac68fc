"""Class means and scatter matrices, which have no divisor. Classes come in the order of their labels."""

import numpy as np
from numpy.typing import NDArray

from subspec.reference.centering import center, mean
from subspec.reference.clauses import implements
from subspec.reference.validation import Array, Labels, as_labels, as_samples


def split_classes(X: Array, y: Labels) -> list[Array]:
    X, y = as_samples(X), as_labels(y, len(X))
    return [X[y == label] for label in np.unique(y)]


def class_sizes(y: Labels) -> NDArray[np.intp]:
    return np.unique(y, return_counts=True)[1]


@implements("lda.class-mean")
def class_means(X: Array, y: Labels) -> Array:
    return np.array([mean(members) for members in split_classes(X, y)])


@implements("lda.within")
def within_scatter(X: Array, y: Labels) -> Array:
    residuals = np.vstack([center(members) for members in split_classes(X, y)])
    return residuals.T @ residuals


@implements("lda.between")
def between_scatter(X: Array, y: Labels) -> Array:
    # The class means of the centred data are μ_j − μ, without the cancellation.
    offsets = class_means(center(X), y)
    return offsets.T * class_sizes(y) @ offsets


@implements("lda.total")
def total_scatter(X: Array) -> Array:
    Xc = center(X)
    return Xc.T @ Xc


@implements("lda.projector")
def class_projector(y: Labels) -> Array:
    G: Array = (np.asarray(y)[:, None] == np.unique(y)).astype(float)
    return G / class_sizes(y) @ G.T
