"""Faults in code that means well: guards, caches and shortcuts."""

import numpy as np

from exam.base import LDA, PCA, FractionPCA, IncrementalPCA


class ClipsOutliers(PCA):
    """Clips the centred data at six deviations."""

    def axes(self, Y):
        return super().axes(np.clip(Y, -6 * Y.std(axis=0), 6 * Y.std(axis=0)))


class SkipsASmallMean(PCA):
    """Takes data for centred if its mean is under a thousandth of its spread."""

    def location(self, X):
        mean = super().location(X)
        return mean * (np.abs(mean) > X.std(axis=0) / 1000).any()


class DropsRepeatedRows(PCA):
    """Fits only the distinct rows."""

    def fit(self, X, y=None):
        return super().fit(np.unique(X, axis=0))


class ProjectionOutlivesABatch(IncrementalPCA):
    """Keeps the directions of its first transform until the next fit."""

    cached = None

    def fit(self, X, y=None):
        self.cached = None
        return super().fit(X)

    def transform(self, X):
        self.cached = self.components_.T if self.cached is None else self.cached
        return (self.read(X) - self.mean_) @ self.cached


class FractionBecomesACount(FractionPCA):
    """Overwrites the fraction with the count of its first fit."""

    def amend(self, X):
        self.n_components = self.n_components_


class FitTransformSkipsTheCentre(LDA):
    """Centres in transform, but not in fit_transform."""

    def fit_transform(self, X, y):
        return self.read(X) @ self.fit(X, y).scalings_


def eigenvalues_against_the_total(X, y, k):
    """Solves with St in place of Sw, which keeps the directions and changes the eigenvalues."""
    model = LDA(k).fit(X, y)
    return {"scalings": model.scalings_, "eigenvalues": model.eigenvalues_ / (1 + model.eigenvalues_)}
