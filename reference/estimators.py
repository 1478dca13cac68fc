"""The formulas in scikit-learn's shape. They compute in float64, and variances have divisor n."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from subspec.reference.centering import center, mean
from subspec.reference.clauses import implements
from subspec.reference.decompositions import EPSILON
from subspec.reference.lda import gaussian_posterior, lda_fit, lda_transform
from subspec.reference.pca import pca_eigen, pca_gram, pca_reconstruct, pca_svd, pca_transform
from subspec.reference.ratios import components_for
from subspec.reference.scaling import column_ranges
from subspec.reference.scatter import class_means, class_sizes, within_scatter
from subspec.reference.summary import Summary, merge, summarize
from subspec.reference.validation import Array, as_labels, as_matrix, component_count, require_squarable

SOLVERS = {"svd": pca_svd, "eigen": pca_eigen, "gram": pca_gram}
SCALINGS = (None, "standard", "range")


@dataclass(eq=False)
class PCA:
    """A float `n_components` in (0, 1) keeps the fewest components that hold that share of the variance.

    Scaling leaves a constant column as it is, and whitening a component beyond the numerical rank.
    """

    n_components: int | float | None = None
    solver: str = "svd"
    whiten: bool = False
    scaling: str | None = None

    def __post_init__(self) -> None:
        options = {"solver": tuple(SOLVERS), "whiten": (False, True), "scaling": SCALINGS}
        for name, choices in options.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = as_matrix(X)
        return self._fit(summarize(X), center(X))

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """The first batch needs at least `n_components` rows."""
        if not hasattr(self, "mean_"):
            return self.fit(X)
        seen = merge(self._seen, summarize(as_matrix(X, columns=len(self.mean_))))
        return self._fit(seen, seen.stand_in())

    def transform(self, X: ArrayLike) -> Array:
        X = as_matrix(X, columns=_fitted_columns(self))
        return pca_transform(X, self.mean_, (self.components_ / self.scale_).T) / self._score_units

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).transform(X)

    def inverse_transform(self, Z: ArrayLike) -> Array:
        _fitted_columns(self)
        Z = as_matrix(Z, "Z", columns=self.n_components_)
        return pca_reconstruct(Z * self._score_units, self.mean_, (self.components_ * self.scale_).T)

    def _fit(self, seen: Summary, Xc: Array) -> Self:
        limit = min(seen.n, Xc.shape[1])
        scale = self._column_scales(seen)
        eigenvalues, W = SOLVERS[self.solver](Xc / scale, limit)
        if isinstance(self.n_components, float | np.floating) and 0 < self.n_components < 1:
            k = components_for(eigenvalues, float(self.n_components))
        else:
            k = component_count(self.n_components, limit, "min(n, d)")

        self._seen: Summary = seen
        self.mean_, self.scale_, self.n_components_ = seen.mean.copy(), scale, k
        self.components_ = W[:, :k].T.copy()
        self.explained_variance_ = eigenvalues[:k]
        self.explained_variance_ratio_ = _ratios(eigenvalues)[:k]
        self.singular_values_ = np.sqrt(seen.n * eigenvalues[:k])
        self._score_units = self._whitening_units() if self.whiten else np.ones(k)
        return self

    def _column_scales(self, seen: Summary) -> Array:
        ranges = seen.high - seen.low
        require_squarable(ranges if self.scaling else ranges.max(keepdims=True))
        if self.scaling is None:
            return np.ones_like(ranges)
        scales = ranges if self.scaling == "range" else np.linalg.norm(seen.factor, axis=0) / np.sqrt(seen.n)
        return np.where(ranges > 0, scales, 1.0)

    @implements("cutoff.whitening")
    def _whitening_units(self) -> Array:
        deviations = np.sqrt(self.explained_variance_)
        rounding = 8 * EPSILON * max(self._seen.n, len(self.mean_))
        # The other solvers square the data first, and so resolve half as many digits.
        solver_noise = deviations[0] * (rounding if self.solver == "svd" else np.sqrt(rounding))
        data_noise = EPSILON * np.abs(self.components_) @ np.abs(self.mean_ / self.scale_)
        return np.where(deviations > solver_noise + data_noise, deviations, 1.0)


@dataclass(eq=False)
class LDA:
    """Scores are centred and have pooled within-class covariance I. Priors are the class frequencies."""

    n_components: int | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        y, n = as_labels(y, len(X)), len(X)
        require_squarable(column_ranges(X))
        gamma, V = lda_fit(X, y)
        k = component_count(self.n_components, len(gamma), "min(classes - 1, d)")

        self.classes_, self.priors_ = np.unique(y), class_sizes(y) / n
        self.mean_, self.means_ = mean(X), class_means(X, y)
        self.covariance_ = within_scatter(X, y) / n
        self.scalings_ = V[:, :k] * np.sqrt(n)
        self.eigenvalues_ = gamma[:k]
        self.explained_variance_ratio_ = _ratios(gamma)[:k]
        return self

    def transform(self, X: ArrayLike) -> Array:
        X = as_matrix(X, columns=_fitted_columns(self))
        return lda_transform(X - self.mean_, self.scalings_)

    def fit_transform(self, X: ArrayLike, y: ArrayLike) -> Array:
        return self.fit(X, y).transform(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        X = as_matrix(X, columns=_fitted_columns(self))
        return gaussian_posterior(X, self.means_, self.covariance_, self.priors_)

    def predict(self, X: ArrayLike) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def _fitted_columns(model: PCA | LDA) -> int:
    if not hasattr(model, "mean_"):
        raise ValueError(f"this {type(model).__name__} is not fitted yet; call fit first")
    return len(model.mean_)


def _ratios(eigenvalues: Array) -> Array:
    """Zeros when there is nothing to explain."""
    return eigenvalues / (eigenvalues.sum() or 1.0)
