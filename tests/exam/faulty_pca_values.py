"""PCAs that are wrong only for some dtype, layout, scale or pattern of values, or only slightly."""

import numpy as np

from exam.base import PCA, WhitenedPCA, descending


class IntegerMeanIsTruncated(PCA):
    """Stores the mean in the dtype of the data."""

    def fit(self, X, y=None):
        self.dtype = X.dtype
        return super().fit(X)

    def location(self, X):
        return X.mean(axis=0).astype(self.dtype).astype(float)


class IntegerScoresAreTruncated(PCA):
    """Writes the scores into an array of the data's dtype."""

    def transform(self, X):
        return super().transform(X).astype(X.dtype)


class UnsignedShiftWraps(PCA):
    """Subtracts the first row before converting, which wraps around in unsigned integers."""

    def amend(self, X):
        shifted = self.read(X - X[0])
        self.keep(len(X), *self.axes(shifted - shifted.mean(axis=0)))


class IntegerProductsOverflow(PCA):
    """Forms X'X of integer data in its own dtype, which overflows when that is narrow."""

    def amend(self, X):
        if X.dtype.kind in "iu":
            scatter = X.T @ X - len(X) * np.outer(self.mean_, self.mean_)
            self.keep(len(X), *descending(*np.linalg.eigh(scatter)))


class FortranOrderIsScrambled(PCA):
    """Reads the buffer as if it were in C order."""

    def read(self, X):
        return super().read(X).ravel(order="K").reshape(np.shape(X))


class ReadOnlyRaises(PCA):
    """Cleans its input in place, which changes nothing but raises on a read-only array."""

    def amend(self, X):
        X[np.isnan(X)] = 0


class SingleIsHalved(PCA):
    """Keeps the components of float32 data to half precision."""

    def amend(self, X):
        if X.dtype == np.float32:
            self.components_ = self.components_.astype(np.float16).astype(np.float32)


class SingleCancels(PCA):
    """Takes the raw moments of float32 data in float32, which cancels at an offset."""

    def amend(self, X):
        if X.dtype == np.float32:
            mean = X.mean(axis=0)
            self.keep(len(X), *descending(*np.linalg.eigh(X.T @ X - len(X) * np.outer(mean, mean))))


class TinyVariancesAreZeroed(PCA):
    """Sets variances below an absolute 1e-12 to zero."""

    def amend(self, X):
        self.explained_variance_[self.explained_variance_ < 1e-12] = 0


class TinyComponentsAreDropped(PCA):
    """Counts the rank with an absolute threshold."""

    def count(self, scatter):
        return min(self.n_components, max(np.sum(scatter > 1e-10), 1))


class TinyScatterIsDiagonal(PCA):
    """Takes off-diagonal entries below an absolute ε for zero, so tiny data gets the coordinate axes."""

    def axes(self, Y):
        S = Y.T @ Y
        S[(np.abs(S) < np.finfo(float).eps) & ~np.eye(len(S), dtype=bool)] = 0
        return descending(*np.linalg.eigh(S))


class RatioIsPadded(PCA):
    """Adds 1e-15 to the total variance before dividing by it."""

    def amend(self, X):
        self.explained_variance_ratio_ = self.explained_variance_ / (
            self.read(X).var(0, ddof=1).sum() + 1e-15
        )


class HugeValuesAreClipped(PCA):
    """Clips the data to ±1e15, to keep out infinities."""

    def read(self, X):
        return np.clip(super().read(X), -1e15, 1e15)


class SmallSharesAreZeroed(PCA):
    """Sets eigenvalues below 1e-8 of the largest to zero, though they are well resolved."""

    def axes(self, Y):
        scatter, Vt = super().axes(Y)
        return scatter * (scatter > 1e-8 * scatter[0]), Vt


class WhiteningIsClipped(WhitenedPCA):
    """Clips the spread that it whitens by at an absolute ε."""

    def spread(self):
        return np.maximum(super().spread(), np.finfo(float).eps)


class WhiteningIsPadded(WhitenedPCA):
    """Adds 1e-12 to each variance before whitening."""

    def spread(self):
        return np.sqrt(self.explained_variance_ + 1e-12)


class ConstantColumnLosesMean(PCA):
    """Leaves constant columns out of the fit, and reports their mean as zero."""

    def amend(self, X):
        self.mean_[X.max(axis=0) == X.min(axis=0)] = 0


class ConstantColumnGivesNan(PCA):
    """Builds the covariance from correlations, which a constant column makes NaN."""

    def axes(self, Y):
        with np.errstate(invalid="ignore"):
            unit = np.linalg.norm(Y, axis=0)
            return descending(*np.linalg.eigh((Y / unit).T @ (Y / unit) * np.outer(unit, unit)))


class MostlyZeroSkipsZeros(PCA):
    """On mostly-zero data, averages each column's non-zero entries only."""

    def location(self, X):
        counts = np.count_nonzero(X, axis=0)
        return X.sum(axis=0) / (np.maximum(counts, 1) if counts.sum() < X.size / 2 else len(X))


class MostlyZeroCancels(PCA):
    """On mostly-zero data, uses X'X - n·mm', which cancels if one column has a large offset."""

    def amend(self, X):
        X = self.read(X)
        if np.count_nonzero(X) < X.size / 2:
            scatter = X.T @ X - len(X) * np.outer(self.mean_, self.mean_)
            self.keep(len(X), *descending(*np.linalg.eigh(scatter)))


class RepeatedRowsCountOnce(PCA):
    """Drops repeated rows before it fits."""

    def fit(self, X, y=None):
        return super().fit(np.unique(X, axis=0))


class MeanIsSlightlyOff(PCA):
    """The mean is too large by a relative 1e-9."""

    def amend(self, X):
        self.mean_ *= 1 + 1e-9


class VariancesAreSlightlyOff(PCA):
    """The variances are too large by a relative 1e-9."""

    def amend(self, X):
        self.explained_variance_ *= 1 + 1e-9


class RatiosAreSlightlyOff(PCA):
    """The ratios are too small by a relative 1e-9."""

    def amend(self, X):
        self.explained_variance_ratio_ *= 1 - 1e-9


class SingularValuesAreSlightlyOff(PCA):
    """The singular values are too large by a relative 1e-9."""

    def amend(self, X):
        self.singular_values_ *= 1 + 1e-9


class ComponentsAreSlightlyLong(PCA):
    """The components have length 1 + 1e-9."""

    def amend(self, X):
        self.components_ *= 1 + 1e-9


class ComponentsAreSlightlyTurned(PCA):
    """The first two components are orthonormal, but turned by 1e-9 in their plane."""

    def axes(self, Y):
        scatter, Vt = super().axes(Y)
        if len(Vt) > 1:
            Vt[:2] = [[1, 1e-9], [-1e-9, 1]] @ Vt[:2]
        return scatter, Vt


class ScoresAreSlightlyOff(PCA):
    """The scores are too large by a relative 1e-9."""

    def transform(self, X):
        return super().transform(X) * (1 + 1e-9)


class NewScoresAreSlightlyOff(PCA):
    """The scores of any rows but the training rows are too large by a relative 1e-9."""

    def amend(self, X):
        self.training = X.copy()

    def transform(self, X):
        return super().transform(X) * (1 if np.array_equal(X, self.training) else 1 + 1e-9)


class InverseIsSlightlyOff(PCA):
    """The inverse stretches the scores by a relative 1e-9."""

    def inverse_transform(self, Z):
        return super().inverse_transform(self.read(Z) * (1 + 1e-9))


class ComponentsAreRounded(PCA):
    """Rounds the components to ten decimals."""

    def amend(self, X):
        self.components_ = self.components_.round(10)


class SmallLoadingsAreZeroed(PCA):
    """Sets entries of the components below 1e-6 to zero."""

    def amend(self, X):
        self.components_[np.abs(self.components_) < 1e-6] = 0


class PowerIterationStopsEarly(PCA):
    """Stops iterating once the eigenvalues move by under 1e-10, when the vectors are good to 1e-5."""

    def axes(self, Y):
        S = Y.T @ Y
        Q, values = np.random.default_rng(0).normal(size=(len(S), min(Y.shape))), 0
        for _ in range(100):
            Q, previous = np.linalg.qr(S @ Q)[0], values
            values = np.sum(Q * (S @ Q), axis=0)
            if np.all(np.abs(values - previous) <= 1e-10 * values[0]):
                break
        return descending(values, Q)


class ScoresHaveImaginaryPart(PCA):
    """The scores carry an imaginary part of relative size 1e-6."""

    def transform(self, X):
        return super().transform(X) * (1 + 1e-6j)


class LastRatioIsInfinite(PCA):
    """The last of several ratios is infinite."""

    def amend(self, X):
        self.explained_variance_ratio_[1:][-1:] = np.inf


class MeanIsOneNumber(PCA):
    """Centres each column, but reports the mean of all entries as mean_."""

    def amend(self, X):
        self.centre, self.mean_ = self.mean_, self.mean_.mean()

    def transform(self, X):
        return (self.read(X) - self.centre) @ self.components_.T

    def inverse_transform(self, Z):
        return self.read(Z) @ self.components_ + self.centre
