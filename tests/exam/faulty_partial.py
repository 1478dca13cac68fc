"""Faults behind few outputs: scores alone, directions alone or a spectrum alone."""

import numpy as np

from exam.base import LDA, PCA, Estimator, WhitenedPCA, descending


def _turned(columns, angle):
    """The first two columns rotated in their plane."""
    rotation = np.eye(columns.shape[1])
    if len(rotation) > 1:
        rotation[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return columns @ rotation


def scores_turned(X, k):
    """The scores span the right subspace, but are turned within it."""
    return {"scores": _turned(PCA(k).fit_transform(X), 0.3)}


def scores_slightly_turned(X, k):
    """The first two score columns are turned by 1e-9."""
    return {"scores": _turned(PCA(k).fit_transform(X), 1e-9)}


def whitened_scores_turned(X, k):
    """The scores are white and span the right subspace, but are not the principal ones."""
    return {"scores": _turned(WhitenedPCA(k).fit_transform(X), 0.3)}


def scores_skip_a_component(X, k):
    """The last score column belongs to the next component, where there is one."""
    Z = PCA(k + 1).fit_transform(X)
    return {"scores": np.delete(Z, k - 1, axis=1) if Z.shape[1] > k else Z}


def scores_in_sorted_rows(X, k):
    """The scores have the right covariance, but their rows are sorted."""
    Z = PCA(k).fit_transform(X)
    return {"scores": Z[np.argsort(Z[:, 0])]}


def scores_scaled_twice(X, k):
    """Each score column is multiplied by its singular value once more."""
    model = PCA(k).fit(X)
    return {"scores": model.transform(X) * model.singular_values_}


def scores_with_kernel_half_centred(X, k):
    """Centres the Gram matrix by its rows and columns, and does not add the grand mean back."""
    X = np.asarray(X, dtype=float)
    Q, R = np.linalg.qr(np.column_stack([np.ones(len(X)), X - X.mean(axis=0)]))
    gram = R[:, 1:] @ R[:, 1:].T - np.outer(R[:, 0], R[:, 0]) * np.sum(X.mean(axis=0) ** 2)
    values, Ut = descending(*np.linalg.eigh(gram))
    order = np.argsort(-np.abs(values))[:k]
    return {"scores": Q @ Ut[order].T * np.sqrt(np.abs(values[order]))}


def new_scores_flip_sign(X, k, new):
    """Gives only scores, and the new rows' have the opposite sign to the training rows'."""
    model = PCA(k).fit(X)
    return {"scores": model.transform(X), "new_scores": -model.transform(new)}


class ScoresOnlyRecentres(Estimator):
    """Shows only transform, which centres new rows on their own mean."""

    def fit(self, X, y=None):
        self._axes = PCA(self.n_components).fit(X).components_
        return self

    def transform(self, X):
        X = self.read(X)
        return (X - X.mean(axis=0)) @ self._axes.T


def directions_turned(X, k):
    """The components are orthonormal and span the right subspace, but are turned within it."""
    return {"components": _turned(PCA(k).fit(X).components_.T, 0.3).T}


def directions_slightly_turned(X, k):
    """The first two components are turned by 1e-9."""
    return {"components": _turned(PCA(k).fit(X).components_.T, 1e-9).T}


def directions_made_positive(X, k):
    """Fixes the signs by taking the absolute value of every entry."""
    return {"components": np.abs(PCA(k).fit(X).components_)}


def directions_in_column_order(X, k):
    """The right components, ordered by the column that each loads most."""
    V = PCA(k).fit(X).components_
    return {"components": V[np.argsort(np.abs(V).argmax(axis=1))]}


def spectrum_of_columns(X, k):
    """Gives the largest column variances for the eigenvalues."""
    return {"explained_variance": np.sort(np.var(X, axis=0, ddof=1, dtype=float))[::-1][:k]}


def discriminant_scores_turned(X, y, k):
    """The scores span the right subspace and are white within classes, but are turned."""
    return {"scores": _turned(LDA(k).fit(X, y).transform(X), 0.3)}


def discriminant_scores_slightly_turned(X, y, k):
    """The first two score columns are turned by 1e-9."""
    return {"scores": _turned(LDA(k).fit(X, y).transform(X), 1e-9)}


def discriminant_scores_grouped(X, y, k):
    """Gives the scores class by class, not in the order of the rows."""
    return {"scores": LDA(k).fit(X, y).transform(X)[np.argsort(y, kind="stable")]}


def discriminant_scores_use_labels(X, y, k):
    """Pulls each score a tenth of the way to its class's mean, so it is no linear function of the row."""
    model = LDA(k).fit(X, y)
    return {"scores": 0.9 * model.transform(X) + 0.1 * model.transform(model.means_[model.encode(y)[1]])}


def discriminants_turned(X, y, k):
    """The directions are Sw-orthonormal and span the right subspace, but are turned within it."""
    return {"scalings": _turned(LDA(k).fit(X, y).scalings_, 0.3)}


def discriminants_stay_standardised(X, y, k):
    """Gives the directions for the standardised columns, and does not map them back."""
    return {"scalings": LDA(k).fit(X, y).scalings_ * np.std(X, axis=0, dtype=float)[:, None]}
