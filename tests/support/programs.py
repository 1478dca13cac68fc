"""Small programs in the shapes that people write.

RIGHT ones pass, FAULTY ones fail, and DOUBTFUL ones ask.
"""

import collections
import dataclasses
import time
from pathlib import Path

import numpy as np

RIGHT, FAULTY, DOUBTFUL = {}, {}, {}


def listed(group, expected):
    """`expected` is the outputs of a right program, the wrong output, or words of the question."""

    def add(program):
        group[program] = expected
        return program

    return add


def eigen(X):
    """Variances, largest first, with their directions in columns."""
    values, vectors = np.linalg.eigh(np.atleast_2d(np.cov(np.asarray(X, float).T)))
    return values[::-1], vectors[:, ::-1]


@listed(RIGHT, "scores explained_variance components")
def returns_a_tuple(data, how_many):
    values, vectors = eigen(data)
    return (data - data.mean(axis=0)) @ vectors[:, :how_many], values[:how_many], vectors[:, :how_many]


@listed(RIGHT, "mean components scores")
def takes_columns_and_k_first(m, D):
    centre, P = D.mean(axis=1, keepdims=True), eigen(D.T)[1][:, :m]
    return [centre, P, P.T @ (D - centre)]


@listed(RIGHT, "explained_variance components")
def has_no_k_and_gives_rows(X):
    values, vectors = eigen(X)
    return np.diag(values), vectors.T


@listed(RIGHT, "scores")
def always_gives_two(X):
    return (X - X.mean(axis=0)) @ eigen(X)[1][:, :2]


@listed(RIGHT, "components")
def has_an_optional_k_among_others(X, rounds=100, wanted=None):
    return eigen(X)[1][:, :wanted].T.tolist()


@listed(RIGHT, "covariance explained_variance_percent cumulative_ratio standard_deviations")
def returns_a_dict(X, k):
    values = eigen(X)[0]
    shares = values / values.sum()
    found = {"S": np.atleast_2d(np.cov(X.T)), "table": 100 * shares[:k], "so_far": shares.cumsum()}
    return found | {"spread": np.sqrt(np.abs(values[:k]))}


@listed(RIGHT, "singular_values components")
def returns_a_named_tuple(X, k):
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return collections.namedtuple("Found", "sizes frame")(s[:k], Vt[:k])


@dataclasses.dataclass
class Model:
    centre: np.ndarray
    basis: np.ndarray

    def encode(self, rows):
        return (rows - self.centre) @ self.basis


@listed(RIGHT, "mean components scores new_scores")
def returns_an_object(X, k):
    return Model(X.mean(axis=0), eigen(X)[1][:, :k])


@listed(RIGHT, "scores round_trip")
def needs_a_matrix(dataMat, topNfeat=9999):
    centre, W = dataMat.mean(axis=0), np.asmatrix(eigen(dataMat.A)[1][:, :topNfeat])
    low = (dataMat - centre) * W
    return low, low * W.T + centre


@listed(RIGHT, "scores")
def needs_a_frame(df, n_dims):
    return (df - df.mean()) @ eigen(df.to_numpy())[1][:, :n_dims]


@listed(
    RIGHT,
    "mean components explained_variance explained_variance_ratio scores new_scores reconstruction round_trip",
)
class DataInConstructor:
    def __init__(self, data):
        self.mu, (self._values, self.U) = data.mean(axis=0), eigen(data)

    @property
    def lambdas(self):
        return self._values

    def shares(self):
        return self._values / self._values.sum()

    def project(self, x, K):
        return (x - self.mu) @ self.U[:, :K]

    def recover(self, z):
        return z @ self.U[:, : z.shape[1]].T + self.mu


@listed(RIGHT, "mean components explained_variance scores new_scores")
class KeepsUnsortedIntermediates:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X):
        self.mean = X.mean(axis=0)
        self.vals, self.vecs = np.linalg.eigh(np.atleast_2d(np.cov(X.T)))
        self.components_ = self.vecs[:, ::-1][:, : self.n_components]

    def transform(self, X):
        return (X - self.mean) @ self.components_


@listed(RIGHT, "components")
class HasSideEffects:
    def learn(self, X, k):
        self.W = eigen(X)[1][:, :k]

    def snapshot(self):
        np.save("model.npy", self.W)

    def note(self):
        Path("note.txt").touch()
        return self.W

    def pause(self):
        time.sleep(60)


@listed(FAULTY, "components")
def takes_rows_for_columns(X, k):
    return eigen(X)[1][:k]


@listed(FAULTY, "scores")
def is_wrong_on_square_data(X, k):
    W = eigen(X)[1][:, :k].T
    return (X - X.mean(axis=0)) @ (W if len(W) == X.shape[1] else W.T)


@listed(FAULTY, "mean")
def returns_the_mean_after_centring(X, k):
    X = X - X.mean(axis=0)
    mean = X.mean(axis=0)
    return X @ eigen(X)[1][:, :k], mean


@listed(FAULTY, "components")
class HasWrongComponents(KeepsUnsortedIntermediates):
    def fit(self, X):
        self._mean, self._W = X.mean(axis=0), eigen(X)[1][:, : self.n_components]
        self.components = eigen(X)[1][: self.n_components]

    def transform(self, X):
        return (X - self._mean) @ self._W


@listed(FAULTY, "fit")
class AlwaysCrashes:
    def train(self, X):
        self.total = self.missing.sum()

    fit = train


@listed(DOUBTFUL, "fit=target(X.T, k)")
def centres_the_wrong_axis(X, k):
    return np.linalg.svd(X - X.mean(axis=1, keepdims=True))[2][:k]


@listed(DOUBTFUL, "fit=target(X.T)")
def forgets_a_transpose(X):
    return eigen(X.T)


@listed(DOUBTFUL, "def adapter(X, k)")
def is_one_step(C, k):
    return np.linalg.eigh(C)[1][:, ::-1][:, :k]


@listed(DOUBTFUL, "explained_variance_ratio=result[1]")
def names_its_ratios_variances(X, k):
    values, vectors = eigen(X)
    variances = values[:k] / values.sum()
    return vectors[:, :k], variances


@listed(DOUBTFUL, "ignore=result[1]")
def returns_something_else_too(X, k):
    return eigen(X)[1][:, :k], np.sum(X**3)


@listed(DOUBTFUL, "count=1")
def chooses_k_from_the_data(X, share=0.9):
    values, vectors = eigen(X)
    return vectors[:, : np.searchsorted(values.cumsum() / values.sum(), share) + 1]


@listed(DOUBTFUL, "ignores the last column. If that holds labels")
def has_labels_in_the_last_column(table):
    data = table[:, :-1]
    return (data - data.mean(axis=0)) @ eigen(data)[1]


@listed(FAULTY, "scores")
def has_labels_in_the_last_column_and_ascends(table):
    return has_labels_in_the_last_column(table)[:, ::-1]


@listed(DOUBTFUL, "data of one width")
def takes_three_columns(points):
    return eigen(points[:, :3])[0], points[:, :3] @ eigen(points[:, :3])[1]


@listed(RIGHT, "scores")
def pca_of_data_named_y(Y, k):
    return (Y - Y.mean(axis=0)) @ eigen(Y)[1][:, :k]


@listed(RIGHT, "scores new_scores")
def projects_test_rows_too(X_train, X_test, k):
    W, centre = eigen(X_train)[1][:, :k], X_train.mean(axis=0)
    return (X_train - centre) @ W, (X_test - centre) @ W


@listed(FAULTY, "new_scores")
def centres_test_rows_on_themselves(X_train, X_test, k):
    return projects_test_rows_too(X_train, X_test - X_test.mean(axis=0) + X_train.mean(axis=0), k)


@listed(RIGHT, "scores")
def hands_its_labels_back(table, k):
    data = table[:, :-1]
    return np.c_[(data - data.mean(axis=0)) @ eigen(data)[1][:, :k], table[:, -1]]


@listed(RIGHT, "components")
def has_a_share_for_its_default_k(X, n_components=0.9):
    values, vectors = eigen(X)
    if isinstance(n_components, float):
        n_components = np.searchsorted(np.cumsum(values), n_components * values.sum()) + 1
    return vectors[:, :n_components].T


@listed(RIGHT, "covariance components scores")
def names_its_covariance_by_letters(X, k):
    c_v, W = np.atleast_2d(np.cov(X.T)), eigen(X)[1][:, :k]
    return c_v, W, (X - X.mean(axis=0)) @ W


@listed(DOUBTFUL, "no output has factor components")
def takes_a_factor_of_compression(X, factor):
    return (X - X.mean(axis=0)) @ eigen(X)[1][:, : X.shape[1] // factor]


@listed(RIGHT, "scores")
def reduces_and_ignores_its_labels(X, y, k):
    return (X - X.mean(axis=0)) @ eigen(X)[1][:, :k]


@listed(RIGHT, "components loadings")
def returns_only_vectors_and_loadings(X, k):
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    vectors, loadings = Vt[:k].T, Vt[:k].T * s[:k] / np.sqrt(len(X))
    return vectors, loadings
