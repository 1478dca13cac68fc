"""Mistakes in finding the components."""

from typing import Any

import numpy as np

from subspec.properties.core.comparison import Comparison
from subspec.properties.core.measure import Array, Measure
from subspec.properties.pca.comparison import PcaComparison
from subspec.properties.pca.mistakes.textbook import Pairs, TextbookPca


class NoCentringInFit(TextbookPca):
    """The data is decomposed without centring. Subtract the column means before the SVD or covariance."""

    pitfall = "pitfall.forgotten-mean"

    def centre(self, X: Array) -> Any:
        return X


class NoCentringAtAll(NoCentringInFit):
    """The data is never centred. Subtract the column means in both fit and transform."""

    def mean(self, X: Array) -> Any:
        return np.zeros(self.d)


class MeanOfAllEntries(TextbookPca):
    """One mean is taken over the whole matrix. Take one for each column: X.mean(axis=0)."""

    def mean(self, X: Array) -> Any:
        return np.full(self.d, X.mean())


class RowsCentred(TextbookPca):
    """Each row has its own mean subtracted. Centre the columns: X - X.mean(axis=0)."""

    def centre(self, X: Array) -> Any:
        return X - X.mean(axis=1, keepdims=True)


class RowsCentredThroughout(RowsCentred):
    """Each row has its own mean subtracted, for the scores too. Centre the columns: X - X.mean(axis=0)."""

    def transform(self, X: Any) -> Any:
        return self.centre(np.asarray(X, float)) @ self.components_.T


class MeanOverOneFewer(TextbookPca):
    """The mean divides the sum by n − 1. Divide by n."""

    pitfall = "pitfall.mean-divisor"

    def mean(self, X: Array) -> Any:
        return X.sum(axis=0) / (self.n - 1)


class MeanIsHalfTheSum(TextbookPca):
    """The mean divides the sum by 2. Divide by n."""

    pitfall = "pitfall.mean-divisor"

    def mean(self, X: Array) -> Any:
        return X.sum(axis=0) / 2


class Median(TextbookPca):
    """The data is centred on its median. Centre on the mean."""

    def mean(self, X: Array) -> Any:
        return np.median(X, axis=0)


class LastRowDropped(TextbookPca):
    """The last row is left out of the covariance. Sum over all n rows."""

    def centre(self, X: Array) -> Any:
        return super().centre(X)[:-1]


class FirstRowDropped(TextbookPca):
    """The first row is left out of the covariance. Sum over all n rows."""

    def centre(self, X: Array) -> Any:
        return super().centre(X)[1:]


class Correlation(TextbookPca):
    """The correlation matrix is decomposed in place of the covariance. Do not standardise the columns."""

    pitfall = "pitfall.scaling-changes-axes"
    declared = {"scaling": "standard"}  # noqa: RUF012

    def centre(self, X: Array) -> Any:
        return super().centre(X) / X.std(axis=0) * np.sqrt(self.divisor() / self.n)


class OnePassCovariance(TextbookPca):
    """The covariance is formed as XᵀX − n·μμᵀ, which cancels. Subtract the mean before multiplying."""

    pitfall = "pitfall.one-pass-covariance"
    noisy = "offset"

    def scatter(self, X: Array) -> Any:
        return X.T @ X - self.n * np.outer(self.mean_, self.mean_)


class Float32Step(TextbookPca):
    """Some step rounds to float32. Keep every array in float64."""

    declared = {"precision": "float32"}  # noqa: RUF012
    noisy = "float32"

    def mean(self, X: Array) -> Any:
        return X.mean(axis=0).astype(np.float32).astype(float)

    def scatter(self, X: Array) -> Any:
        return super().scatter(X).astype(np.float32).astype(float)

    def inverse_transform(self, Z: Any) -> Any:
        return super().inverse_transform(Z).astype(np.float32).astype(float)


class Ridge(TextbookPca):
    """A ridge of {amount:.3g} is added to the covariance. Remove it: PCA inverts nothing."""

    parameter = 1e-8

    def scatter(self, X: Array) -> Any:
        S = super().scatter(X)
        return S + self.amount * self.ridge_unit(S) * np.eye(self.d)

    def ridge_unit(self, S: Array) -> Any:
        return self.divisor()


class ScatterRidge(Ridge):
    """A ridge of {amount:.3g} is added to the scatter matrix. Remove it: PCA inverts nothing."""

    def ridge_unit(self, S: Array) -> Any:
        return 1


class RelativeRidge(Ridge):
    """A ridge of {amount:.3g} times the trace is added to the covariance. Remove it."""

    def ridge_unit(self, S: Array) -> Any:
        return np.trace(S)


class MeanEigenvalueRidge(Ridge):
    """A ridge of {amount:.3g} times the mean eigenvalue is added to the covariance. Remove it."""

    def ridge_unit(self, S: Array) -> Any:
        return np.trace(S) / self.d


class Ascending(TextbookPca):
    """The smallest eigenvalues come first. Reverse the order of the values and of the vectors."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values, vectors


class TopInAscendingOrder(TextbookPca):
    """The top k components come smallest first. Reverse them."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        index = np.roll(np.arange(self.d), self.k)
        return values[index], vectors[:, index]


class VectorsNotSorted(TextbookPca):
    """The eigenvalues are sorted, but not their vectors. Apply the same order to the vectors' columns."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values[::-1], vectors


class ValuesNotSorted(TextbookPca):
    """The eigenvectors are sorted, but not their values. Apply the same order to both."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values, vectors[:, ::-1]


class RowsSorted(TextbookPca):
    """The sort order is applied to the rows of the eigenvector matrix. Use vectors[:, order]."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values[::-1], vectors[::-1]


class Unsorted(TextbookPca):
    """The pairs stay in the order in which eig found them. Sort them by descending eigenvalue."""

    def eigenpairs(self, S: Array) -> Pairs:
        values, vectors = np.linalg.eig(S / self.divisor())
        return np.maximum(values.real, 0) * self.divisor(), vectors.real

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values, vectors


class EigVectorsNotSorted(Unsorted):
    """The eigenvalues from eig are sorted, but not their vectors. Apply the same order to the columns."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return np.sort(values)[::-1], vectors


class GeneralSolver(TextbookPca):
    """Repeated or zero eigenvalues get complex, oblique or equal vectors, as from eig.

    Use eigh or an SVD, and pair values with vectors by their index.
    """

    pitfall = "pitfall.tied-eigenvectors"

    def eigenpairs(self, S: Array) -> Pairs:
        values, vectors = np.linalg.eig(S)
        order = np.argsort(values.real)
        return np.maximum(values.real[order], 0), vectors[:, order]

    @staticmethod
    def recognises(fit: Comparison) -> bool:
        assert isinstance(fit, PcaComparison)
        if np.iscomplex(fit.result.outputs.get("components", 0)).any():
            return True
        if "components" not in fit.outputs:
            return False
        V, Y = fit.outputs["components"], fit.truth.centred
        residuals = V @ Y.T @ Y / (fit.case.n - 1) - fit.truth.variances[: len(V), None] * V
        cosines = np.abs(V @ V.T - np.eye(len(V)))
        eigenvectors = Measure(residuals, fit.E).passed and Measure(cosines.diagonal(), fit.omega).passed
        return eigenvectors and not Measure(cosines, fit.omega).passed


class FirstSkipped(TextbookPca):
    """The components start at the second. Count from zero."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return np.roll(values[::-1], -1), np.roll(vectors[:, ::-1], -1, axis=1)


class Transposed(TextbookPca):
    """Rows and columns of the eigenvector matrix are swapped. eigh gives vectors in columns, svd in rows."""

    unsigned = True
    shown_by = ("scores",)

    @staticmethod
    def shows_in(fit: Comparison) -> bool:
        """Whether the scores come from directions that are rows of the eigenvector matrix, but for signs."""
        assert isinstance(fit, PcaComparison)
        if fit.case.n <= fit.case.d:
            return False  # Scores do not show the directions there.
        used = np.linalg.lstsq(fit.Y, fit.Z, rcond=None)[0]
        return bool(np.abs(np.abs(used) - np.abs(fit.truth.axes(fit.case.d)[:, : fit.resolved])).max() < 1e-7)

    def components(self, vectors: Array) -> Any:
        return vectors[: self.k]


class RowsPicked(Transposed):
    """Rows of the eigenvector matrix are sorted and taken. Take its columns: vectors[:, order]."""

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values[::-1], vectors[::-1]


class EigRowsPicked(Unsorted):
    """Rows of the eigenvector matrix are sorted and taken. Take its columns: vectors[:, order]."""

    unsigned = True

    def order(self, values: Array, vectors: Array) -> Pairs:
        order = np.argsort(-values)
        return values[order], vectors[order].T


class EigRowsSorted(EigRowsPicked):
    """The sort order is applied to the rows of eig's eigenvector matrix. Use vectors[:, order]."""

    def components(self, vectors: Array) -> Any:
        return vectors[: self.k]


class Loadings(TextbookPca):
    """The components are scaled by their standard deviations. Return unit vectors."""

    def components(self, vectors: Array) -> Any:
        return (vectors * np.sqrt(self.variances())).T[: self.k]


class ScaledBySingularValues(TextbookPca):
    """The components have the singular values as lengths, as Xᵀu does. Divide each by its norm."""

    def components(self, vectors: Array) -> Any:
        return (vectors * self.singular_values()).T[: self.k]
