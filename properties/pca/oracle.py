"""The true spectrum of a data set. Independent of the reference, or checking that could not fail."""

import numpy as np

from subspec.properties import exact
from subspec.properties.linear import centre_in_place, column_norms, power_of_two, row_norms, triangle
from subspec.properties.measure import Array


class Spectrum:
    """In `unit`s, one for each column, and with divisor n − 1."""

    def __init__(self, X: Array, scaling: str = "none", ddof: int = 0, precisely: bool = False):
        n, d = X.shape
        Y = X.astype(float)
        self.unit: Array = np.full(d, power_of_two(Y))
        Y /= self.unit
        self.rms = column_norms(Y) / np.sqrt(n)
        self.mean = centre_in_place(Y)
        self.constant = np.zeros(d, bool)
        if scaling != "none":
            self.constant = (X[0] == X).all(axis=0)
            width = np.ptp(Y, axis=0) if scaling == "range" else column_norms(Y) / np.sqrt(n - ddof)
            width = np.where(self.constant, 1 / self.unit, width)
            Y /= width
            self.unit, self.mean, self.rms = self.unit * width, self.mean / width, self.rms / width
        self.centred = Y
        self.precise = precisely and exact.affordable(n, d, min(n, d))
        squares, self.axes = self._precise_pairs(X) if self.precise else _singular_pairs(Y)
        self.variances = squares / (n - 1)
        self.total = float(self.variances.sum())
        self.reach = float(np.sqrt(self.rms @ self.rms))
        """R: the root-mean-square norm of the uncentred rows."""

    def _precise_pairs(self, X: Array) -> tuple[Array, Array]:
        rows = exact.fractions(X) / exact.fractions(self.unit[None])
        mean = rows.sum(axis=0) / len(X)
        Y = rows - mean
        self.mean, self.centred = mean.astype(float), Y.astype(float)
        tall = X.shape[0] >= X.shape[1]
        squares, vectors = exact.eigenpairs(exact.precise(exact.product(Y if tall else Y.T)))
        if not tall:
            vectors = vectors @ self.centred
            vectors /= np.maximum(row_norms(vectors), np.finfo(float).tiny)[:, None]
        return np.maximum(squares, 0), vectors


def _singular_pairs(Y: Array) -> tuple[Array, Array]:
    n, d = Y.shape
    _, singular, axes = np.linalg.svd(triangle(Y) if n > 64 + 2 * d else Y, full_matrices=False)
    return singular**2, axes
