"""Mistakes in the scatter matrices."""

from typing import Any

import numpy as np

from subspec.properties.core.comparison import Comparison
from subspec.properties.core.measure import Array
from subspec.properties.lda.comparison import LdaComparison
from subspec.properties.lda.mistakes.textbook import Pairs, TextbookLda


class UnweightedGrandMean(TextbookLda):
    """Sb is centred on the plain average of the class means. Centre it on the mean of all rows."""

    pitfall = "pitfall.unweighted-mean"

    def centre(self) -> Any:
        return self.means_.mean(axis=0)


class TotalAboutUnweightedMean(TextbookLda):
    """Sb = St − Sw with St about the plain average of the class means. Use the mean of all rows."""

    pitfall = "pitfall.mixed-centres"

    def within(self) -> Any:
        return self.total(self.means_.mean(axis=0)) - self.between()


class BetweenUnweighted(TextbookLda):
    """Sb gives every class the same weight. Weight each by its number of rows."""

    pitfall = "pitfall.mixed-centres"

    def weights(self) -> Any:
        return 1.0


class CovarianceOfMeans(BetweenUnweighted):
    """Sb is the plain covariance of the class means. Weight each by its size, about the mean of all rows."""

    def centre(self) -> Any:
        return self.means_.mean(axis=0)


class BetweenWeightsSquared(TextbookLda):
    """Sb weights each class by its squared size. Weight by the size: the factors take its root."""

    def weights(self) -> Any:
        return self.sizes**2


class BetweenWeightsRooted(TextbookLda):
    """Sb weights each class by the root of its size. Weight by the size."""

    def weights(self) -> Any:
        return np.sqrt(self.sizes)


class WeightsOfNextClass(TextbookLda):
    """Sb weights each class by the next one's size. Count the labels from the same start throughout."""

    def weights(self) -> Any:
        return np.append(self.sizes[1:], 0)


class BetweenUncentred(TextbookLda):
    """Sb is taken about the origin. Subtract the overall mean from each class mean."""

    def centre(self) -> Any:
        return 0


class BetweenAboutOneNumber(TextbookLda):
    """Sb is taken about the mean of all entries. Take the mean of each column: X.mean(axis=0)."""

    def centre(self) -> Any:
        return self.X.mean()


class MeanIsOneNumber(BetweenAboutOneNumber):
    """The overall mean is one number, that of all entries. Take one for each column: X.mean(axis=0)."""

    def origin(self, X: Array) -> Any:
        return self.centre()


class ClassMeanIsOneNumber(TextbookLda):
    """A class's mean is one number, that of all its entries. Take one for each column: mean(axis=0)."""

    def class_mean(self, group: Array) -> Any:
        return np.full(self.d, group.mean())


class BetweenOfTwoClasses(TextbookLda):
    """Sb is δδᵀ for the first two classes. Sum nⱼ(μⱼ − μ)(μⱼ − μ)ᵀ over all classes."""

    pitfall = "pitfall.two-class-between"

    def between(self) -> Any:
        return np.outer(self.means_[0] - self.means_[1], self.means_[0] - self.means_[1])


class InnerProductBetween(TextbookLda):
    """Sb adds inner products to every entry: a 1-D array has no transpose. Use np.outer."""

    shown_by = ("scalings", "scores")

    @staticmethod
    def shows_in(fit: Comparison) -> bool:
        """Whether the first direction is Sw⁻¹ times a vector of ones. The others are left to rounding."""
        assert isinstance(fit, LdaComparison)
        whitened = fit.truth.whiten.sum(axis=0)
        return bool(abs(fit.A[0] @ whitened) > (1 - 1e-10) * np.linalg.norm(whitened))

    def between(self) -> Any:
        return np.full((self.d, self.d), np.trace(super().between()))


class ScalarBetween(TextbookLda):
    """These are the eigenvectors of Sw⁻¹ alone: Sb is left out, or is one number and no sum of np.outer."""

    def between(self) -> Any:
        return np.trace(super().between()) * np.eye(self.d)


class TotalAsBetween(TextbookLda):
    """St stands in for Sb, which adds 1 to every eigenvalue. Use Sb = St − Sw."""

    def between(self) -> Any:
        return self.total(self.centre())


class TotalAsWithin(TextbookLda):
    """St stands in for Sw. Centre each class on its own mean."""

    def within(self) -> Any:
        return self.total(self.centre())


class ClassVariances(TextbookLda):
    """Sw adds the classes' covariances, each over nⱼ. Add their scatters, with no divisor."""

    pitfall = "pitfall.class-variances"

    def within(self) -> Any:
        shares = self.class_shares() * self.n / len(self.sizes)
        return sum(S * share for S, share in zip(self.class_scatters(), shares, strict=True))

    def class_shares(self) -> Any:
        return 1 / self.sizes


class ClassSampleVariances(ClassVariances):
    """Sw adds the classes' covariances, each over nⱼ − 1. Add their scatters, with no divisor."""

    def class_shares(self) -> Any:
        return 1 / (self.sizes - 1)


class EqualClassWeights(ClassVariances):
    """Sw and Sb both give every class the same weight. Add the scatters, and weight each mean by its size."""

    def weights(self) -> Any:
        return 1.0


class EqualClassWeightsAndCentre(EqualClassWeights):
    """Sw, Sb and Sb's centre all give every class the same weight. Weight each class by its size."""

    def centre(self) -> Any:
        return self.means_.mean(axis=0)


class SampleVariancesAndEqualWeights(ClassSampleVariances):
    """Sw adds each class's np.cov, and Sb is unweighted. Add the scatters, and weight each mean by nⱼ."""

    def weights(self) -> Any:
        return 1.0


class SampleVariancesAndCovarianceOfMeans(SampleVariancesAndEqualWeights):
    """Sw adds each class's np.cov, and Sb is that of the class means. Weight each class by its size."""

    def centre(self) -> Any:
        return self.means_.mean(axis=0)


class SampleVariancesTimesSize(ClassVariances):
    """Sw multiplies each class's np.cov by nⱼ. np.cov divides by nⱼ − 1, so multiply by that."""

    def class_shares(self) -> Any:
        return self.sizes / (self.sizes - 1) * len(self.sizes) / self.n


class WithinOfFirstClass(TextbookLda):
    """Sw holds the first class alone. Sum over all classes."""

    pitfall = "pitfall.one-class-scatter"

    def within(self) -> Any:
        return self.class_scatters()[0]


class WithinOfLastClass(TextbookLda):
    """Sw holds the last class alone. Accumulate over the classes: += in place of =."""

    pitfall = "pitfall.one-class-scatter"

    def within(self) -> Any:
        return self.class_scatters()[-1]


class WithinWithoutLastClass(TextbookLda):
    """Sw leaves out the last class. Sum over all classes."""

    pitfall = "pitfall.one-class-scatter"

    def within(self) -> Any:
        return sum(self.class_scatters()[:-1])


class WithinUncentred(TextbookLda):
    """Sw is XᵀX, with no centring. Centre each class on its own mean."""

    def within(self) -> Any:
        return self.X.T @ self.X


class DiagonalWithin(TextbookLda):
    """Sw keeps only its diagonal. Use the whole matrix."""

    def within(self) -> Any:
        return np.diag(np.diag(super().within()))


class WithinIgnored(TextbookLda):
    """Sw is left out, so these are the principal axes of the class means. Solve Sb v = γ Sw v."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eigh(Sb)


class ClassMedians(TextbookLda):
    """Each class is centred on its median. Centre on the mean."""

    def class_mean(self, group: Array) -> Any:
        return np.median(group, axis=0)


class OnePassScatter(TextbookLda):
    """A scatter is formed as XᵀX − n·μμᵀ, which cancels. Subtract the means before multiplying."""

    pitfall = "pitfall.one-pass-covariance"
    noisy = "offset"

    def within(self) -> Any:
        return self.X.T @ self.X - self.means_.T * self.sizes @ self.means_


class Float32Step(TextbookLda):
    """Some step rounds to float32. Keep every array in float64."""

    declared = {"precision": "float32"}  # noqa: RUF012
    noisy = "float32"

    def class_mean(self, group: Array) -> Any:
        return group.mean(axis=0).astype(np.float32).astype(float)

    def within(self) -> Any:
        return super().within().astype(np.float32).astype(float)


class Ridge(TextbookLda):
    """A ridge of {amount:.3g} is added to Sw. Remove it."""

    parameter, declares_amount = 1e-6, "ridge"

    def within(self) -> Any:
        Sw = super().within()
        return Sw + self.amount * self.ridge_unit(Sw) * np.eye(self.d)

    def ridge_unit(self, Sw: Array) -> Any:
        return 1


class CovarianceRidge(Ridge):
    """A ridge of {amount:.3g} is added to Sw/n. Remove it."""

    def ridge_unit(self, Sw: Array) -> Any:
        return self.n


class PooledCovarianceRidge(Ridge):
    """A ridge of {amount:.3g} is added to Sw/(n − c). Remove it."""

    def ridge_unit(self, Sw: Array) -> Any:
        return self.n - len(self.sizes)


class TraceRidge(Ridge):
    """A ridge of {amount:.3g} times its trace is added to Sw. Remove it."""

    declares_amount = ""

    def ridge_unit(self, Sw: Array) -> Any:
        return np.trace(Sw)


class Shrinkage(Ridge):
    """Sw is shrunk by {amount:.3g} towards a multiple of I. Shrink only when asked to."""

    declares_amount = "shrinkage"

    def ridge_unit(self, Sw: Array) -> Any:
        return np.trace(Sw) / self.d / (1 - self.amount)


class DiagonalShrinkage(TextbookLda):
    """Sw is shrunk by {amount:.3g} towards its diagonal. Shrink only when asked to."""

    declares_amount = "shrinkage"

    parameter = 1e-6

    def within(self) -> Any:
        Sw = super().within()
        return Sw + self.amount * (np.diag(np.diag(Sw)) - Sw)


class PaddedCounts(TextbookLda):
    """A class mean divides by the count plus {amount:.3g}. Divide by the count alone."""

    parameter = 1e-8

    def class_mean(self, group: Array) -> Any:
        return group.sum(axis=0) / (len(group) + self.amount)
