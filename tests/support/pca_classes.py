"""Small PCAs that build on one fitted class. They join the lists of `programs`."""

import numpy as np

from support.programs import DOUBTFUL, FAULTY, RIGHT, eigen, listed


class _Fitted:
    def __init__(self, how_many):
        self.k = how_many

    def fit(self, X):
        self.centre, self.axes = X.mean(axis=0), eigen(X)[1][:, : self.k]


@listed(FAULTY, "explained_variance_ratio")
class HasASlipInAProperty(_Fitted):
    @property
    def explained_variance_ratio(self):
        return self.vaules / self.vaules.sum()


@listed(DOUBTFUL, "ignore=model.project")
class HasASlipInItsProjection(_Fitted):
    def project(self, X):
        return (X - self.center) @ self.axes


@listed(DOUBTFUL, "model.reconstruct(Z) raises ValueError")
class ReconstructsWithoutTheTranspose(_Fitted):
    def reconstruct(self, Z):
        return Z @ self.axes + self.centre


@listed(RIGHT, "components scores new_scores")
class TakesKInTransform:
    def fit(self, X):
        self._centre, self.components_ = X.mean(axis=0), eigen(X)[1].T

    def transform(self, X, k):
        return (X - self._centre) @ self.components_[:k].T


@listed(RIGHT, "mean components scores new_scores reconstruction round_trip")
class InvertsAllComponents:
    def fit(self, X):
        self.centre, self.axes = X.mean(axis=0), eigen(X)[1]

    def transform(self, X):
        return (X - self.centre) @ self.axes

    def inverse(self, scores):
        return scores @ self.axes.T + self.centre


@listed(FAULTY, "reconstruction")
class InvertsAllComponentsUntransposed(InvertsAllComponents):
    def inverse(self, scores):
        return scores @ self.axes + self.centre


@listed(FAULTY, "explained_variance_ratio")
class SharesMissTheirSum(_Fitted):
    def fit(self, X):
        super().fit(X)
        self.explained_var = eigen(X)[0] / eigen(X)[0][:-1].sum()


@listed(RIGHT, "scores")
class TransformsWhatItWasFittedOn(_Fitted):
    def fit(self, X):
        self._scores = (X - X.mean(axis=0)) @ eigen(X)[1][:, : self.k]

    def transform(self):
        return self._scores


@listed(RIGHT, "mean components")
class HasAHelperThatKeepsTheColumns(_Fitted):
    def unit_rows(self, X):
        return X / np.linalg.norm(X, axis=1, keepdims=True)


@listed(RIGHT, "mean components loadings")
class HasLoadingsBesideItsAxes(_Fitted):
    def fit(self, X):
        super().fit(X)
        self.loadings = self.axes * np.sqrt(np.abs(eigen(X)[0][: self.k]))


@listed(FAULTY, "loadings")
class ScalesItsLoadingsAlike(_Fitted):
    def fit(self, X):
        super().fit(X)
        self.loadings = self.axes * np.sqrt(eigen(X)[0][0])
