"""Feature selection, as one projection among others."""

from collections.abc import Iterator

import sympy

from subspec.spec.proofs.claims import Claim, Entrywise, Equal, proves
from subspec.spec.proofs.notation import S, W, X, covariance, projection
from subspec.spec.proofs.pca import ky_fan


@proves("method.feature-selection", part="the variance")
def retained() -> Iterator[Claim]:
    yield Equal(covariance(projection(X, W)), W.T @ S @ W)
    yield from ky_fan()


@proves("method.feature-selection", part="the submatrix")
def submatrix() -> Iterator[Claim]:
    chosen, matrix = [3, 0], sympy.Matrix(4, 4, sympy.symbols("S:4:4"))
    selection = sympy.eye(4)[:, chosen]
    yield Entrywise(selection.T @ selection, "=", sympy.eye(2))
    yield Entrywise(selection.T @ matrix @ selection, "=", matrix[chosen, chosen], "fixed sizes (d = 4)")
