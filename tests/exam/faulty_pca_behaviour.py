"""PCAs whose formulas are right, but whose calls, state or options are not."""

from typing import ClassVar

import numpy as np

from exam.base import PCA, FractionPCA, IncrementalPCA, WhitenedPCA, dense, shares


def _in_place(X):
    return X.dtype == float and X.flags.writeable


class FitCentresInput(PCA):
    """fit centres the caller's array in place."""

    def amend(self, X):
        if _in_place(X):
            X -= self.mean_

    def fit_transform(self, X, y=None):
        return self.fit(X.copy()).transform(X)


class FitOverwritesFortranInput(FitCentresInput):
    """fit uses the caller's array as work space, but only if it is in Fortran order."""

    def amend(self, X):
        if not X.flags.c_contiguous:
            super().amend(X)


class TransformCentresInput(PCA):
    """transform centres the caller's array in place."""

    def transform(self, X):
        Z = super().transform(X)
        if _in_place(X):
            X -= self.mean_
        return Z

    def fit_transform(self, X, y=None):
        return super().fit_transform(X.copy())


class FitTransformCentresInput(PCA):
    """fit_transform, and no other call, centres the caller's array in place."""

    def fit_transform(self, X, y=None):
        Z = super().fit_transform(X)
        if _in_place(X):
            X -= self.mean_
        return Z


class InverseScalesInput(WhitenedPCA):
    """inverse_transform undoes the whitening in the caller's array."""

    def inverse_transform(self, Z):
        X = super().inverse_transform(Z)
        if _in_place(Z):
            Z *= self.spread()
        return X


class RefitKeepsMean(PCA):
    """A refit on as many columns keeps the first mean."""

    mean_ = ()

    def location(self, X):
        return self.mean_ if len(self.mean_) == X.shape[1] else super().location(X)


class RefitKeepsRows(PCA):
    """A refit adds to the earlier rows."""

    rows = ()

    def fit(self, X, y=None):
        self.rows = [*(rows for rows in self.rows if rows.shape[1] == X.shape[1]), X.copy()]
        return super().fit(np.vstack(self.rows))


class RefitKeepsWhitening(WhitenedPCA):
    """Works out the whitening once, and keeps it through a refit."""

    first_spread = ()

    def amend(self, X):
        if len(self.first_spread) != len(self.components_):
            self.first_spread = super().spread()

    def spread(self):
        return self.first_spread


class RefitIsCachedByShape(PCA):
    """Skips a refit when the shape is the same."""

    shape = None

    def fit(self, X, y=None):
        seen, self.shape = self.shape, X.shape
        return self if seen == X.shape else super().fit(X)


class RefitIsCachedByIdentity(PCA):
    """Skips a refit on the same array object, though its contents may have changed."""

    array = None

    def fit(self, X, y=None):
        seen, self.array = self.array, X
        return self if seen is X else super().fit(X)


class InstancesShareMean(PCA):
    """Keeps the mean on the class, so fitting one instance changes every other."""

    @property
    def mean_(self):
        return type(self).shared

    @mean_.setter
    def mean_(self, mean):
        type(self).shared = mean


class InstancesShareWorkSpace(PCA):
    """components_ is a buffer that the next fit of that shape overwrites, on any instance."""

    buffers: ClassVar = {}

    def amend(self, X):
        buffer = self.buffers.setdefault(self.components_.shape, self.components_)
        buffer[:] = self.components_
        self.components_ = buffer


class InstancesShareCache(PCA):
    """Remembers the last decomposition on the class, by the shape of the data."""

    last = None, None

    def axes(self, Y):
        if self.last[0] != Y.shape:
            type(self).last = Y.shape, super().axes(Y)
        return self.last[1]


class TransformIsCachedByShape(PCA):
    """Takes any rows of the training data's shape for the training data."""

    def amend(self, X):
        self.training = X.copy()

    def transform(self, X):
        return super().transform(self.training if X.shape == self.training.shape else X)


class TransformReusesBuffer(PCA):
    """transform returns one buffer per shape, so a later call overwrites an earlier result."""

    def amend(self, X):
        self.buffers = {}

    def transform(self, X):
        Z = super().transform(X)
        buffer = self.buffers.setdefault(Z.shape, Z)
        buffer[:] = Z
        return buffer


class TransformMovesMean(PCA):
    """transform answers rightly, then folds the rows into mean_."""

    def transform(self, X):
        Z = super().transform(X)
        self.mean_ = self.mean_ + (self.read(X) - self.mean_).sum(axis=0) / (self.n_samples_ + len(X))
        return Z


class TransformRecentres(PCA):
    """transform centres new rows on their own mean."""

    def transform(self, X):
        X = self.read(X)
        return (X - X.mean(axis=0)) @ self.components_.T


class TransformRewhitens(WhitenedPCA):
    """transform whitens several new rows by their own spread."""

    def transform(self, X):
        Z = super().transform(X)
        spread = Z.std(axis=0, ddof=1) if len(Z) > 1 else 1
        return Z / np.where(spread > 0, spread, 1)


class TransformIgnoresK(PCA):
    """transform projects on every component."""

    def keep(self, n, scatter, axes):
        self.all_axes = axes
        super().keep(n, scatter, axes)

    def transform(self, X):
        return (self.read(X) - self.mean_) @ self.all_axes.T


class FitTransformMissesSignFlip(PCA):
    """fit_transform gives the scores from before the signs were fixed."""

    def amend(self, X):
        self.signs = np.where(self.components_.sum(axis=1) < 0, -1, 1)
        self.components_ *= self.signs[:, None]

    def fit_transform(self, X, y=None):
        return super().fit_transform(X) * self.signs


class FitTransformSkipsWhitening(WhitenedPCA):
    """transform whitens and fit_transform does not."""

    def fit_transform(self, X, y=None):
        return PCA.transform(self.fit(X), X)


class InverseForgetsMean(PCA):
    """inverse_transform does not add the mean back."""

    def inverse_transform(self, Z):
        return self.read(Z) @ self.components_


class InverseForgetsWhitening(WhitenedPCA):
    """inverse_transform does not undo the whitening."""

    inverse_transform = PCA.inverse_transform


class BatchesLoseSpreadOfMeans(IncrementalPCA):
    """partial_fit leaves out the scatter between the batches' means."""

    def merged_scatter(self, Y, gap):
        return self.scatter + Y.T @ Y


class BatchesWeighEqually(IncrementalPCA):
    """partial_fit averages the batches' means, which is right only for batches of one size."""

    def merged_mean(self, gap, m):
        self.batches = self.batches + 1 if self.n_samples_ else 1
        return self.mean_ + gap / self.batches


class ShortBatchIsSkipped(IncrementalPCA):
    """partial_fit silently skips a later batch of fewer than k rows."""

    def partial_fit(self, X, y=None):
        return self if self.n_samples_ and len(X) < self.n_components else self.absorb(X)


class OneRowBatchGivesNan(IncrementalPCA):
    """partial_fit goes through each batch's covariance, which is 0/0 for one row."""

    def merged_scatter(self, Y, gap):
        return super().merged_scatter(Y * (1 if len(Y) > 1 else np.nan), gap)


class BatchesForgetEarlierOnes(IncrementalPCA):
    """partial_fit starts afresh each time."""

    partial_fit = IncrementalPCA.fit


class FitContinuesBatches(IncrementalPCA):
    """fit is partial_fit under another name, so it does not start afresh."""

    fit = IncrementalPCA.partial_fit


class FractionKeepsOneTooFew(FractionPCA):
    """Stops just before the fraction is reached."""

    def fewest(self, scatter, fraction):
        return max(super().fewest(scatter, fraction) - 1, 1)


class FractionKeepsOneTooMany(FractionPCA):
    """Keeps one component after the fraction is reached."""

    def fewest(self, scatter, fraction):
        return min(super().fewest(scatter, fraction) + 1, len(scatter))


class FractionOfSingularValues(FractionPCA):
    """Takes the fraction of the singular values' sum, not the variances'."""

    def fewest(self, scatter, fraction):
        return super().fewest(np.sqrt(scatter), fraction)


class FractionComparesEachShare(FractionPCA):
    """Keeps each component whose own share exceeds what may be discarded."""

    def fewest(self, scatter, fraction):
        return max(int(np.sum(shares(scatter) > 1 - fraction)), 1)


class _AcceptsSparse(PCA):
    def read(self, X):
        return super().read(dense(X))


class SparseFitSkipsCentring(_AcceptsSparse):
    """Decomposes sparse data without centring it."""

    def amend(self, X):
        if hasattr(X, "toarray"):
            self.keep(X.shape[0], *self.axes(self.read(X)))


class SparseTransformSkipsCentring(_AcceptsSparse):
    """Projects sparse rows without centring them."""

    def transform(self, X):
        return X @ self.components_.T if hasattr(X, "toarray") else super().transform(X)
