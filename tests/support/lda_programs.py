"""Small LDAs in the shapes that people write. They join the lists of `programs`."""

import numpy as np
import scipy.linalg

from support.programs import DOUBTFUL, FAULTY, RIGHT, listed


def scatters(X, y, labels):
    groups = [np.asarray(X, float)[y == label] for label in labels]
    gaps = [group.mean(axis=0) - X.mean(axis=0) for group in groups]
    within = sum((group - group.mean(axis=0)).T @ (group - group.mean(axis=0)) for group in groups)
    return within, sum(len(group) * np.outer(gap, gap) for group, gap in zip(groups, gaps, strict=True))


def discriminants(X, y, labels):
    return scipy.linalg.eigh(*scatters(X, y, labels)[::-1])[1][:, ::-1]


@listed(RIGHT, "scalings within_scatter between_scatter")
def lda_with_labels_from_one(X, t, k):
    labels = range(1, len(set(t)) + 1)
    return discriminants(X, t, labels)[:, :k], *scatters(X, t, labels)


@listed(RIGHT, "scalings")
def fisher_with_a_matrix_for_each_class(first, second):
    within = sum(np.atleast_2d(np.cov(rows.T, bias=True)) * len(rows) for rows in (first, second))
    return np.linalg.solve(within, first.mean(axis=0) - second.mean(axis=0))


@listed(RIGHT, "means scalings predictions")
class SignedLda:
    def train(self, X, y):
        self.m1, self.m2 = X[y > 0].mean(axis=0), X[y <= 0].mean(axis=0)
        self.w = len(X) * np.linalg.solve(scatters(X, y > 0, (False, True))[0], self.m1 - self.m2)
        self.bias = np.log(np.mean(y > 0) / np.mean(y <= 0)) - self.w @ (self.m1 + self.m2) / 2

    def classify(self, X):
        return np.where(X @ self.w + self.bias > 0, 1, -1)[:, None]


@listed(FAULTY, "predictions")
class LdaPredictsIndices:
    def fit(self, X, y):
        labels, sizes = np.unique(y, return_counts=True)
        means = np.array([X[y == label].mean(axis=0) for label in labels])
        self._weights = len(X) * np.linalg.solve(scatters(X, y, labels)[0], means.T)
        self._bias = np.log(sizes) - (means * self._weights.T).sum(axis=1) / 2

    def predict(self, X):
        return (X @ self._weights + self._bias).argmax(axis=1)


@listed(DOUBTFUL, "class-count=two")
def lda_that_ignores_classes(X, y, k):
    return discriminants(X, y, range(2))[:, :k]


@listed(FAULTY, "scalings")
def lda_that_ignores_classes_and_ascends(X, y, k):
    return discriminants(X, y, range(2))[:, ::-1][:, :k]


@listed(DOUBTFUL, "def adapter(X, y, k)")
class LdaForFourColumns:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X, y):
        self.scalings_ = X.mean(axis=0).reshape(4, 1)


@listed(RIGHT, "probabilities predictions")
class LdaWithOneProbability:
    def fit(self, X, y):
        first, second = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
        self._w = len(X) * np.linalg.solve(scatters(X, y, (0, 1))[0], second - first)
        self._bias = np.log(np.sum(y == 1) / np.sum(y == 0)) - self._w @ (first + second) / 2

    def predict_proba(self, X):
        return (1 + np.tanh((X @ self._w + self._bias) / 2)) / 2

    def predict(self, X):
        return (self.predict_proba(X) > 0.5).astype(int)


@listed(FAULTY, "scalings")
class LdaForOneDirectionOfManyClasses:
    def __init__(self, n_components):
        assert n_components == 1

    def fit(self, X, y):
        self.w = np.linalg.svd(np.linalg.solve(*scatters(X, y, np.unique(y))))[0][:, :1]


@listed(DOUBTFUL, "class-count=two")
def lda_of_two_classes_that_projects_test_rows(DTR, LTR, DTE, m):
    return discriminants(DTR.T, LTR, (0, 1))[:, :m].T @ DTE


@listed(RIGHT, "scalings")
class LdaWhoseFirstLabelMetIsNegative:
    def fit(self, X, y):
        first, second = list(dict.fromkeys(y))[:2]
        self.mu_negative, self.mu_positive = X[y == first].mean(axis=0), X[y == second].mean(axis=0)
        self.w = np.linalg.solve(scatters(X, y, (first, second))[0], self.mu_positive - self.mu_negative)


@listed(RIGHT, "scalings")
def lda_of_the_first_two_labels_met(X, y):
    first, second = list(dict.fromkeys(y))[:2]
    return np.linalg.solve(scatters(X, y, (first, second))[0], X[y == first].mean(0) - X[y == second].mean(0))


@listed(RIGHT, "scalings")
class LdaThatCouldLoadItsResult:
    def train(self, X, y, k, path=None):
        self.W = np.load(path) if path else discriminants(X, y, np.unique(y))[:, :k]


@listed(FAULTY, "pooled_covariance")
class LdaWithTheTotalCovariance:
    def __init__(self, n_components):
        pass

    def fit(self, X, y):
        self.covariance_, self.scalings_ = np.atleast_2d(np.cov(X.T)), discriminants(X, y, np.unique(y))


@listed(DOUBTFUL, "def adapter(X, y, k)")
class LdaWhoseFitTransformNeedsAModel:
    def build_model(self, X, y, settings):
        self.W = settings["solver"](X, y)

    def fit_transform(self, X, y):
        return X @ self.W


@listed(RIGHT, "scalings")
def fisher_of_two_matrices_named_like_data_and_labels(X, Y):
    a, b = np.asarray(X, float), np.asarray(Y, float)
    within = (a - a.mean(0)).T @ (a - a.mean(0)) + (b - b.mean(0)).T @ (b - b.mean(0))
    return np.linalg.solve(within, a.mean(0) - b.mean(0))


@listed(RIGHT, "scores")
def lda_that_counts_up_to_the_largest_label(X, y, k):
    return X @ discriminants(X, y, range(1, int(y.max()) + 1))[:, :k]


@listed(RIGHT, "scalings scores")
def lda_of_the_labels_one_and_two(X, y):
    w = np.linalg.solve(scatters(X, y, (1, 2))[0], X[y == 1].mean(0) - X[y == 2].mean(0))
    return w, X @ w


@listed(FAULTY, "scalings")
def lda_that_skips_a_class_under_any_labels(X, y, k):
    return discriminants(X, y, range(1, len(set(y))))[:, :k]


@listed(FAULTY, "predictions")
class LdaWhosePredictMisusesARightHelper:
    def fit(self, X, y):
        self._labels, self._sizes = np.unique(y, return_counts=True)
        self._means = np.array([X[y == label].mean(0) for label in self._labels])
        self._inverse = len(X) * np.linalg.inv(scatters(X, y, self._labels)[0])

    def predict_one(self, row):
        gaps = row - self._means
        return self._labels[np.argmax(np.log(self._sizes) - (gaps @ self._inverse * gaps).sum(1) / 2)]

    def predict(self, X):
        return np.array([self.predict_one(-row) for row in X])


@listed(RIGHT, "scalings")
def lda_that_is_told_the_number_of_labels(data, labels, label_count, dimensions):
    return discriminants(data, labels, range(label_count))[:, :dimensions]


@listed(RIGHT, "scalings scores new_scores")
class UnnamedWithCentredMeans:
    def __init__(self, x, y):
        self.means = np.array([x[y == label].mean(axis=0) for label in np.unique(y)]) - x.mean(axis=0)
        self.directions = discriminants(x, y, np.unique(y))

    def transform(self, x, k):
        return x @ self.directions[:, :k]


@listed(RIGHT, "scalings scores new_scores")
class LdaWeighsClassesFromOne:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X, y):
        gaps = [X[y == label].mean(axis=0) - X.mean(axis=0) for label in np.unique(y)]
        between = sum(np.sum(y == place + 1) * np.outer(gap, gap) for place, gap in enumerate(gaps))
        within = scatters(X, y, np.unique(y))[0]
        self.W = scipy.linalg.eigh(between, within)[1][:, ::-1][:, : self.n_components]

    def transform(self, X, y):
        return X @ self.W


class _Projects:
    def __init__(self, k):
        self.k = k

    def train(self, X, y):
        self.W = discriminants(X, y, np.unique(y))[:, : self.k]


@listed(FAULTY, "scores")
class SquashesScoresInsideADict(_Projects):
    def transform(self, X):
        return {"rows": np.tanh(X @ self.W / 100), "basis": self.W}


@listed(DOUBTFUL, "gives no labels")
class PredictsDistances(_Projects):
    def predict(self, X):
        return np.linalg.norm(X @ self.W, axis=1) + 2


@listed(RIGHT, "scalings")
def lda_that_takes_its_labels_for_a_mask(X, y):
    ones, others = X[y], X[~y]
    within = scatters(np.r_[ones, others], np.arange(len(ones) + len(others)) < len(ones), [False, True])[0]
    return np.linalg.solve(within, ones.mean(axis=0) - others.mean(axis=0))


@listed(RIGHT, "scalings")
def lda_with_a_default_number_of_classes(X, y, k, n_classes=2):
    return discriminants(X, y, range(n_classes))[:, :k]


@listed(FAULTY, "eigenvalues")
class KeepsSquaredEigenvaluesBesideScalings:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X, y):
        within, between = scatters(X, y, np.unique(y))[:2]
        values, vectors = scipy.linalg.eigh(between, within)
        self.scalings_ = vectors[:, ::-1][:, : self.n_components]
        self.eigenvalues_ = values[::-1][: self.n_components] ** 2
        return self


@listed(RIGHT, "scalings")
class KeepsTheCovarianceOfItsWhitenedRows(_Projects):
    def train(self, X, y):
        super().train(X, y)
        self.covariance = np.eye(X.shape[1])


@listed(RIGHT, "means priors scalings")
class KeepsItsClassesSorted(_Projects):
    order = staticmethod(np.unique)

    def train(self, X, y):
        super().train(X, y)
        self.mu = np.array([X[y == label].mean(axis=0) for label in self.order(y)])
        self.class_priors = np.array([np.mean(y == label) for label in self.order(y)])


@listed(RIGHT, "scalings")
class KeepsItsClassesAsTheyFirstAppear(KeepsItsClassesSorted):
    order = staticmethod(dict.fromkeys)


@listed(FAULTY, "priors")
class DividesItsPriorsByOneRowLess(KeepsItsClassesSorted):
    def train(self, X, y):
        super().train(X, y)
        self.class_priors *= len(y) / (len(y) - 1)


@listed(RIGHT, "scalings")
class PutsThePositiveClassFirst:
    def fit(self, X, y):
        self.means = np.array([X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)])
        self.priors = np.array([np.mean(y == 1), np.mean(y == 0)])
        self.w = np.linalg.solve(scatters(X, y, [0, 1])[0], self.means[0] - self.means[1])


@listed(RIGHT, "means priors scalings")
class PutsTheNegativeClassFirst(PutsThePositiveClassFirst):
    def fit(self, X, y):
        super().fit(X, y)
        self.means, self.priors = self.means[::-1], self.priors[::-1]
