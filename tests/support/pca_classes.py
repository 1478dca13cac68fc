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


@listed(RIGHT, "scores")
class LeavesItsOtherMethodsAsStubs:
    def fit(self, X):
        return NotImplemented

    def transform(self, X):
        """Not written yet."""

    def fit_transform(self, X, n_components=2):
        return (X - X.mean(axis=0)) @ eigen(X)[1][:, :n_components]


@listed(RIGHT, "mean components reconstruction")
class AbbreviatesItsInverse(_Fitted):
    def inv_transform(self, Z):
        return Z @ self.axes.T + self.centre


@listed(DOUBTFUL, "ignore=model.project")
class ProjectsWithDefaultsAndRaises(_Fitted):
    def project(self, x=None, k=0):
        return (x - self.centre) @ self.axes[:k]


@listed(FAULTY, "singular_values")
class HasUncentredSingularValuesUnderALetter:
    def __init__(self, X):
        self.d = np.linalg.svd(X, compute_uv=False)


@listed(RIGHT, "scores")
def is_told_the_number_of_rows(data, SampleNum, r):
    return (data - data.sum(axis=0) / SampleNum) @ eigen(data)[1][:, :r]


class _LikeScikitLearn:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X):
        self.mean_, self.components_ = X.mean(axis=0), eigen(X)[1].T[: self.n_components]
        return self


@listed(FAULTY, "covariance")
class KeepsAnUncentredCovariance(_LikeScikitLearn):
    def fit(self, X):
        self.covariance_ = X.T @ X / len(X)
        return super().fit(X)


@listed(RIGHT, "mean components scores new_scores reconstruction")
class HasMethodsOfItsOwnBesideScikitLearnsAttributes(_LikeScikitLearn):
    def project(self, X):
        return (X - self.mean_) @ self.components_.T

    def reconstruct(self, Z):
        return Z @ self.components_ + self.mean_


@listed(FAULTY, "reconstruction")
class ReconstructsWithoutTheMean(_LikeScikitLearn):
    def reconstruct(self, Z):
        return Z @ self.components_


@listed(FAULTY, "scores")
class HasAWrongTransformBesideARightProject(HasMethodsOfItsOwnBesideScikitLearnsAttributes):
    def transform(self, X):
        return np.tanh(self.project(X))


@listed(RIGHT, "components explained_variance")
class TabulatesItsVariances:
    def fit(self, X):
        self.alpha, self.a = eigen(X)

    def variance_table(self):
        return np.c_[self.alpha, self.alpha.cumsum(), self.alpha / self.alpha.sum(), np.sqrt(self.alpha)]


@listed(DOUBTFUL, "model.out has the shape of scores")
class KeepsScoresThatAreNoProjection:
    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.eigenvalues, vectors = eigen(X)
        self.out = np.tanh((X - X.mean(axis=0)) @ vectors[:, : self.k])
