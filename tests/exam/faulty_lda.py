"""Discriminants that are wrong only for some labels, shapes or values, only slightly, or in behaviour."""

import numpy as np

from exam.base import LDA


class LabelsAreIndices(LDA):
    """Takes integer labels for 0, 1, ..., c - 1, and ignores rows with any other."""

    def fit(self, X, y):
        known = np.isin(y, np.arange(len(set(y)))) if y.dtype.kind in "iu" else slice(None)
        return super().fit(X[known], y[known])


class NegativeLabelsAreUnlabelled(LDA):
    """Ignores rows with a negative label."""

    def fit(self, X, y):
        known = y >= 0 if y.dtype.kind == "i" else slice(None)
        return super().fit(X[known], y[known])


class GappedLabelsMakeEmptyClasses(LDA):
    """Gives means_ a row of zeros for each integer missing between the labels."""

    def amend(self, X, y):
        if y.dtype.kind in "iu":
            rows = self.classes_.astype(int) - int(self.classes_[0])
            means, self.means_ = self.means_, np.zeros((rows[-1] + 1, X.shape[1]))
            self.means_[rows] = means


class StringLabelsRaise(LDA):
    """Converts the labels to numbers."""

    def encode(self, y):
        return super().encode(y.astype(float))


class LabelsAreAssumedSorted(LDA):
    """Takes the rows to come class by class, in the order of the labels."""

    def encode(self, y):
        return super().encode(np.sort(y))


class CountsFollowFirstAppearance(LDA):
    """Orders the class sizes by first appearance, and the class means by label."""

    def encode(self, y):
        classes, self.first, codes = np.unique(y, return_index=True, return_inverse=True)
        return classes, codes

    def weights(self):
        return self.counts[np.argsort(self.first)]


class MeansFollowFirstAppearance(LDA):
    """Orders means_ by first appearance, while classes_ is sorted."""

    def amend(self, X, y):
        self.means_ = self.means_[np.argsort(np.unique(y, return_index=True)[1])]


class WeightsAreTheNextClass(LDA):
    """Weights each class by the size of the next."""

    def weights(self):
        return np.roll(self.counts, -1)


class OneSampleClassGivesNan(LDA):
    """Goes through each class's covariance, which is 0/0 for one sample."""

    def residuals(self, X, codes):
        return np.where(self.counts[codes, None] > 1, super().residuals(X, codes), np.nan)


class OneSampleClassIsIgnored(LDA):
    """Gives a class of one sample no weight in Sb."""

    def weights(self):
        return self.counts * (self.counts > 1)


class FifthClassIsIgnored(LDA):
    """Has room in Sb for four classes."""

    def weights(self):
        return self.counts * (np.arange(len(self.counts)) < 4)


class TwoClassesSkipWhitening(LDA):
    """Has a shortcut for two classes that takes the difference of the means for the direction."""

    def amend(self, X, y):
        if len(self.classes_) == 2:
            self.scalings_ = np.diff(self.means_, axis=0).T


class FewColumnsInflateRatios(LDA):
    """With d < c - 1, pads the sum under the ratios by repeating eigenvalues."""

    def solve(self, within, between):
        values, directions = super().solve(within, between)
        return np.resize(values, len(between) - 1), directions


class TiedDiscriminantsRepeat(LDA):
    """Gives one direction twice when the first two eigenvalues tie."""

    def solve(self, within, between):
        values, directions = super().solve(within, between)
        if len(values) > 1 and values[1] > (1 - 1e-10) * values[0]:
            directions[1] = directions[0]
        return values, directions


class DiscriminantsAreOrthogonalised(LDA):
    """Makes the directions orthonormal, which keeps their span but not the later directions."""

    def amend(self, X, y):
        self.scalings_ = np.linalg.qr(self.scalings_)[0]


class IntegerClassMeansAreTruncated(LDA):
    """Stores the class means in the dtype of the data."""

    def amend(self, X, y):
        self.means_ = self.means_.astype(X.dtype)


class IntegerClassSumsOverflow(LDA):
    """Sums each class of integer data in its own dtype, which overflows when that is narrow."""

    def fit(self, X, y):
        self.dtype = X.dtype if X.dtype.kind in "iu" else float
        return super().fit(X, y)

    def class_means(self, X, codes):
        sums = [X[codes == j].astype(self.dtype).sum(0, dtype=self.dtype) for j in range(len(self.counts))]
        return sums / self.counts[:, None]


class FortranClassesAreScrambled(LDA):
    """Reads the training buffer as if it were in C order."""

    def fit(self, X, y):
        return super().fit(X.ravel(order="K").reshape(X.shape), y)


class LastResidualChunkIsDropped(LDA):
    """Sums Sw in chunks of 512 rows, and drops a short last chunk."""

    def learn(self, within):
        super().learn(within[: len(within) // 512 * 512 or None])


class ManyColumnsUseDiagonal(LDA):
    """Above 100 columns, keeps only the diagonal of Sw."""

    def learn(self, within):
        super().learn(np.diag(np.linalg.norm(within, axis=0)) if within.shape[1] > 100 else within)


class QuietColumnsAreDropped(LDA):
    """Takes a column whose range is below an absolute 1e-8 for constant."""

    def varying(self, X):
        return np.ptp(X, axis=0) > 1e-8


class OffsetColumnsAreDropped(LDA):
    """Takes a column whose range is below 1e-5 of its size for constant."""

    def varying(self, X):
        return np.ptp(X, axis=0) > 1e-5 * np.abs(X).max(axis=0)


class DeterminantGuardsInverse(LDA):
    """Calls Sw singular when its determinant underflows or overflows."""

    def learn(self, within):
        with np.errstate(all="ignore"):
            if not 0 < np.linalg.det(within.T @ within) < np.inf:
                raise ValueError("the within-class scatter is singular")
        super().learn(within)


class ConstantColumnGetsWeight(LDA):
    """Takes the rounding of a constant column's class means for spread."""

    def varying(self, X):
        return super().varying(X) | np.any(X[0] != self.means_, axis=0)


class DiscriminantsAreSlightlyMixed(LDA):
    """Each direction holds 1e-9 of the next."""

    def solve(self, within, between):
        values, directions = super().solve(within, between)
        return values, directions + 1e-9 * np.roll(directions, -1, axis=0)


class DiscriminantRatiosAreSlightlyOff(LDA):
    """The ratios are too small by a relative 1e-9."""

    def amend(self, X, y):
        self.explained_variance_ratio_ *= 1 - 1e-9


class ClassMeansAreSlightlyOff(LDA):
    """The class means are too large by a relative 1e-9."""

    def amend(self, X, y):
        self.means_ *= 1 + 1e-9


class DiscriminantScoresAreSlightlyOff(LDA):
    """The scores are centred on a point that is off by a relative 1e-9."""

    def amend(self, X, y):
        self.centre *= 1 + 1e-9


class DiscriminantsAreRounded(LDA):
    """Rounds the directions to ten decimals."""

    def amend(self, X, y):
        self.scalings_ = self.scalings_.round(10)


class DiscriminantsAreComplex(LDA):
    """The directions carry an imaginary part of relative size 1e-3."""

    def amend(self, X, y):
        self.scalings_ = self.scalings_ * (1 + 1e-3j)


class FitCentresClassesInPlace(LDA):
    """fit leaves the residuals in the caller's array."""

    def amend(self, X, y):
        if X.dtype == float and X.flags.writeable:
            X -= self.means_[self.encode(y)[1]]


class FitSortsLabels(LDA):
    """fit sorts the caller's labels in place."""

    def amend(self, X, y):
        if y.flags.writeable:
            y.sort()


class FitRecodesLabels(LDA):
    """fit overwrites the caller's integer labels with 0, 1, ..., c - 1."""

    def amend(self, X, y):
        if y.dtype.kind in "iu" and y.flags.writeable:
            y[:] = self.encode(y)[1]


class RefitKeepsWithinScatter(LDA):
    """A refit adds to the earlier Sw."""

    earlier = np.empty((0, 0))

    def learn(self, within):
        if self.earlier.shape[1] == within.shape[1]:
            within = np.vstack([self.earlier, within])
        self.earlier = within
        super().learn(within)


class InstancesShareDiscriminants(LDA):
    """Keeps the directions on the class, so fitting one instance changes every other."""

    def amend(self, X, y):
        type(self).scalings_ = vars(self).pop("scalings_")


class DiscriminantTransformRecentres(LDA):
    """transform centres new rows on their own mean."""

    def transform(self, X):
        X = self.read(X)
        return (X - X.mean(axis=0)) @ self.scalings_


class DiscriminantTransformIgnoresK(LDA):
    """transform gives c - 1 columns whatever k is."""

    def transform(self, X):
        return (self.read(X) - self.centre) @ self.directions[:, : len(self.classes_) - 1]


class DiscriminantRowIsSqueezed(LDA):
    """Gives the scores of a single row as a vector."""

    def transform(self, X):
        Z = super().transform(X)
        return Z[0] if len(Z) == 1 else Z
