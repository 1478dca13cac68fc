"""Mistakes in solving Sb v = γ Sw v."""

from typing import Any

import numpy as np

from subspec.properties.core.comparison import Comparison
from subspec.properties.core.measure import Array
from subspec.properties.lda.comparison import LdaComparison
from subspec.properties.lda.mistakes.textbook import Pairs, TextbookLda, descending

DIRECTIONS = ("scalings", "scores")


class SymmetricSolverOnProduct(TextbookLda):
    """eigh is applied to Sw⁻¹Sb, which is not symmetric. Use scipy.linalg.eigh(Sb, Sw)."""

    pitfall = "pitfall.lda-not-orthogonal"

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eigh(np.linalg.solve(Sw, Sb))


class SymmetrisedProduct(TextbookLda):
    """Sw⁻¹Sb is averaged with its transpose, which turns its vectors. Use scipy.linalg.eigh(Sb, Sw)."""

    pitfall = "pitfall.lda-not-orthogonal"

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        product = np.linalg.solve(Sw, Sb)
        return np.linalg.eigh((product + product.T) / 2)


class SvdOfProduct(TextbookLda):
    """The singular vectors of Sw⁻¹Sb are taken for its eigenvectors. Use scipy.linalg.eigh(Sb, Sw)."""

    pitfall = "pitfall.lda-not-orthogonal"

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        left, singular, _ = np.linalg.svd(np.linalg.solve(Sw, Sb))
        return singular, left


class RightVectorsOfProduct(SvdOfProduct):
    """The right singular vectors of Sw⁻¹Sb are taken for its eigenvectors. Use scipy.linalg.eigh(Sb, Sw)."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        _, singular, right = np.linalg.svd(np.linalg.solve(Sw, Sb))
        return singular, right.T


class Orthogonalised(TextbookLda):
    """The directions are made orthogonal. Leave them: they are orthogonal under Sw, not under I."""

    pitfall = "pitfall.lda-not-orthogonal"

    def directions(self, vectors: Array) -> Any:
        return np.linalg.qr(vectors[:, : self.k])[0]


class ProductReversed(TextbookLda):
    """The eigenvectors are those of Sb·Sw⁻¹. Multiply the other way: Sw⁻¹Sb."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eig(Sb @ np.linalg.inv(Sw))


class InverseForgotten(TextbookLda):
    """The eigenvectors are those of Sw·Sb. Invert Sw."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eig(Sw @ Sb)


class EntrywiseProduct(TextbookLda):
    """Sw⁻¹ and Sb are multiplied entry by entry. Use the matrix product @."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eig(np.linalg.inv(Sw) * Sb)


class Difference(TextbookLda):
    """The eigenvectors are those of Sb − Sw. Solve Sb v = γ Sw v."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eigh(Sb - Sw)


class LeftWhitened(TextbookLda):
    """The eigenvectors y of L⁻¹SbL⁻ᵀ are not mapped back. Return L⁻ᵀy."""

    def directions(self, vectors: Array) -> Any:
        return np.linalg.cholesky(self.Sw).T @ vectors[:, : self.k]


class LeftWhitenedByRoot(TextbookLda):
    """The eigenvectors y of Sw^−½ Sb Sw^−½ are not mapped back. Return Sw^−½ y."""

    def directions(self, vectors: Array) -> Any:
        values, axes = np.linalg.eigh(self.Sw)
        return axes * np.sqrt(values) @ axes.T @ vectors[:, : self.k]


class MappedBackWithoutTranspose(LeftWhitened):
    """The eigenvectors y of L⁻¹SbL⁻ᵀ are mapped back by L⁻¹. Use its transpose, L⁻ᵀy."""

    def directions(self, vectors: Array) -> Any:
        return np.linalg.solve(np.linalg.cholesky(self.Sw), super().directions(vectors))


class LeftStandardised(TextbookLda):
    """The directions found on standardised columns are applied to raw ones. Divide them by the deviations."""

    def directions(self, vectors: Array) -> Any:
        return vectors[:, : self.k] * self.deviations()[:, None]

    def deviations(self) -> Any:
        return self.X.std(axis=0)


class LeftEquilibrated(LeftStandardised):
    """The directions found for Sw with a unit diagonal are not scaled back. Divide them by √diag(Sw)."""

    def deviations(self) -> Any:
        return np.sqrt(np.diag(self.Sw))


class Ascending(TextbookLda):
    """The smallest eigenvalues come first. Reverse the order of the values and of the vectors."""

    shown_by = DIRECTIONS

    @staticmethod
    def shows_in(fit: Comparison) -> bool:
        assert isinstance(fit, LdaComparison)
        smallest = np.append(np.zeros(fit.case.d - len(fit.true_values)), fit.true_values[::-1])
        return bool(np.abs(fit.criterion - smallest[: fit.resolved]).max() < 1e-7 * smallest[-1])

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values, vectors


class TopInAscendingOrder(TextbookLda):
    """The top k directions come worst first. Reverse them."""

    def directions(self, vectors: Array) -> Any:
        return vectors[:, : self.k][:, ::-1]


class Unsorted(TextbookLda):
    """The pairs stay in the order in which eig found them. Sort them by descending eigenvalue."""

    def solve(self, Sb: Array, Sw: Array) -> Pairs:
        return np.linalg.eig(np.linalg.inv(Sw) @ Sb)

    def order(self, values: Array, vectors: Array) -> Pairs:
        return values.real, vectors.real


class RowsAsDirections(Unsorted):
    """Rows of the eigenvector matrix are taken as directions. eig gives them in columns."""

    shown_by = DIRECTIONS

    @staticmethod
    def shows_in(fit: Comparison) -> bool:
        """Whether each direction holds one coordinate of the best eigenvector, at unit length or under Sw."""
        assert isinstance(fit, LdaComparison) and fit.W is not None
        best = np.abs(fit.truth.whiten @ fit.truth.axes[0])
        under_Sw = best / fit.truth.unit
        for entries in best / np.linalg.norm(best), under_Sw, under_Sw / np.sqrt(fit.case.n):
            gaps = np.abs(np.abs(fit.W / fit.truth.unit)[:, :, None] / entries - 1)
            if (gaps.min(axis=(0, 2)) < 1e-7).all():
                return True
        return False

    def order(self, values: Array, vectors: Array) -> Pairs:
        return descending(values, vectors.T)


class TiedDirectionTwice(TextbookLda):
    """A repeated eigenvalue gets one direction twice, as it does from the real parts of eig's vectors.

    Use scipy.linalg.eigh(Sb, Sw).
    """

    pitfall = "pitfall.tied-eigenvectors"

    def directions(self, vectors: Array) -> Any:
        values = self.values[: self.k]
        return vectors[:, np.argmax(np.abs(values[:, None] - values) <= 1e-12 * values, axis=1)]

    @staticmethod
    def recognises(fit: Comparison) -> bool:
        """Whether each direction is an eigenvector of its own eigenvalue, and yet two are the same."""
        assert isinstance(fit, LdaComparison)
        if fit.resolved < 2 or fit.W is None or not np.isfinite(fit.A).all():
            return False
        values = fit.true_values[: fit.resolved, None]
        are_eigenvectors = (np.abs(fit.images - values * fit.A) < 1e-7 * values).all()
        return bool(are_eigenvectors and np.abs(np.triu(fit.A @ fit.A.T, 1)).max() > 1 - 1e-9)
