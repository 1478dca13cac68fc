"""A PCA result, brought to the oracle's units and conventions, with the bounds for its case."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from subspec.properties.core.comparison import Value
from subspec.properties.core.conventions import divisor
from subspec.properties.core.linear import BLOCK, blocks, compressed, nearest_basis, row_norms, span, triangle
from subspec.properties.core.measure import Array, resolvable
from subspec.properties.core.spectra import SHARES, share
from subspec.properties.pca.bounds import PcaBounds
from subspec.properties.pca.outputs import INVERSES, NEED_AN_INVERSE, OUTPUTS, SCORES

GRADED = 2.0**-20
"""A component below this share of the first makes a case robust."""


class Gaussian(NamedTuple):
    """The model of probabilistic PCA, in the oracle's units."""

    covariance: Array
    error: float
    least: float
    """Its smallest variance."""
    is_regular: bool
    """Whether that is resolved, and each kept variance stands clear of the noise."""


class PcaComparison(PcaBounds):
    OUTPUTS = OUTPUTS
    VALUES = {}  # noqa: RUF012
    FREE_SHAPES = True

    def plain(self, name: str, rows: slice = slice(None)) -> Array:
        """The resolved columns of some scores, centred and unwhitened."""
        scores: Array = self.outputs[name][rows, : self.resolved] * self.score_units[: self.resolved]
        return scores if self.conventions["centred"] == "yes" else scores - self._origin

    @cached_property
    def _origin(self) -> Array:
        r = self.resolved
        if self.given_axes is not None:
            return np.asarray(self.given_axes[:r] @ self.truth.mean)
        origin: Array = self.outputs["scores"][:, :r].mean(axis=0) * self.score_units[:r]
        return origin

    @cached_property
    def is_tall_and_bulky(self) -> bool:
        return self.case.n > self.case.d and self.case.n * self.resolved > BLOCK

    @cached_property
    def _frame(self) -> tuple[Array, Array | None, Array | None]:
        """The centred data, the components and the scores, with a long axis turned into a short one.

        An orthogonal map keeps every inner product, and so no check needs a copy of a large output.
        """
        Y, r, given = self.truth.centred, self.resolved, self.given_axes
        V, (n, d) = None if given is None else given[:r], Y.shape
        if self.is_tall_and_bulky and "scores" in self.outputs:
            R = compressed(np.hstack([Y[rows], self.plain("scores", rows)]) for rows in blocks(Y, 16 * d))
            return R[:, :d], V, R[:, d:]
        if self.is_tall_and_bulky:
            return triangle(Y), V, None
        if V is not None and self.truth.by_rows and V.size > BLOCK:
            R = compressed(np.vstack([Y[:, part], V[:, part]]).T for part in blocks(Y.T, 16 * n))
            Y, V = R.T[:n], R.T[n:]
        return Y, V, self.plain("scores") if "scores" in self.outputs else None

    @property
    def Y(self) -> Array:
        """The centred data, in the frame of `components` and `Z`."""
        return self._frame[0]

    @property
    def components(self) -> Array:
        assert self._frame[1] is not None
        return self._frame[1]

    @property
    def Z(self) -> Array:
        assert self._frame[2] is not None
        return self._frame[2]

    @cached_property
    def V(self) -> Array | None:
        """The resolved directions: as returned, or else those that the training scores imply."""
        if "components" in self.result.outputs:
            return None if self.given_axes is None else self.given_axes[: self.resolved]
        if "scores" not in self.outputs:
            return None
        implied: Array = self.Z.T @ self.Y / ((self.case.n - 1) * self.variances[:, None])
        return implied

    @cached_property
    def gaps(self) -> Array:
        """From each of the first k eigenvalues to its nearest neighbour."""
        variances = self.truth.variances
        below = -np.inf if len(variances) == self.case.d else 0
        steps = np.abs(np.diff(variances, prepend=np.inf, append=below))  # A tie must not give −0.
        gaps: Array = np.minimum(steps[:-1], steps[1:])[: self.case.k]
        return gaps

    @cached_property
    def axes_of_new_scores(self) -> Array:
        """The true resolved directions, with the signs that the scores of the new rows show."""
        V, got = self.truth.axes(self.resolved), self.outputs["new_scores"][:, : self.resolved]
        signed: Array = V * np.where((got * (self.projected_rows @ V.T)).sum(axis=0) < 0, -1, 1)[:, None]
        return signed

    @property
    def projected_rows(self) -> Array:
        """The new rows, as they are before they are projected."""
        assert self.case.new is not None
        rows: Array = self.centred(self.case.new) + (
            self.truth.mean if self.conventions["centred"] == "no" else 0
        )
        return rows

    @cached_property
    def V_error(self) -> Array:
        """The relative error of plain scores along V that is not the implementation's doing."""
        error = self.variances * 0
        if self.whitened or self.conventions["components"] == "loadings":
            error += (self.E + self.slack) / self.variances
        if "components" not in self.outputs:
            error += (self.E * self.stretch + self.drift) / self.variances
        return error

    @cached_property
    def deviations(self) -> Array:
        return np.sqrt(self.variances)

    @cached_property
    def score_bound(self) -> Array:
        """On the root-mean-square error of a column of training scores."""
        bound: Array = (self.E + self.drift) / self.deviations + self.origin_error
        return bound

    @cached_property
    def origin_error(self) -> Array:
        """Where whitened scores keep their offset, the error of λ scales that too."""
        is_scaled = self.whitened and self.conventions["centred"] == "no"
        error: Array = (self.truth.reach * self.E if is_scaled else 0) / self.variances
        return error

    @cached_property
    def stretch(self) -> Array:
        """√(λ₁/λᵢ): Gram routes lose this factor on small components."""
        stretch: Array = np.sqrt(self.variances[0] / self.variances)
        return stretch

    @cached_property
    def unit_V(self) -> Array:
        unit: Array = self.components / row_norms(self.components)[:, None]
        return unit

    @cached_property
    def projected(self) -> Array:
        V: Array = self.Y @ self.unit_V.T
        return V

    @cached_property
    def rayleigh(self) -> Array:
        quotients: Array = row_norms(self.projected.T) ** 2 / (self.case.n - 1)
        return quotients

    @cached_property
    def basis(self) -> Array:
        return span(self.components)

    @cached_property
    def noise(self) -> float:
        """The mean of the other variances.

        On wide data the zeros may or may not count, which no probe shows.
        """
        (n, d), k, lost = self.case.X.shape, self.case.k, float(self.truth.variances[self.case.k :].sum())
        means = [lost / (count - k) for count in (d, min(n, d), min(n - 1, d)) if count > k] or [0.0]
        got = self.outputs.get("noise_variance", np.inf) / self.variance_unit
        return float(min(means, key=lambda mean: abs(mean - got)))

    @cached_property
    def gaussian(self) -> Gaussian | None:
        """None where the result does not settle it."""
        case = self.case
        is_open = case.n <= case.d and "noise_variance" not in self.outputs
        if is_open or self.scaled or self.resolved < case.k or (V := self.V) is None:
            return None
        covariance = V.T * (self.variances - self.noise) @ V + self.noise * np.eye(case.d)
        error = case.k * self.variance_bound + float(self.V_error @ self.variances)
        least = self.noise if case.k < case.d else float(self.variances[-1])
        is_regular = bool(resolvable(error, min(least, self.variances[-1] - self.noise)))
        return Gaussian(covariance, error, least, is_regular)

    @cached_property
    def given_axes(self) -> Array | None:
        """The components that came back, as directions of length one if they are declared to be loadings."""
        given, r = self.outputs.get("components"), self.resolved
        if given is None or self.conventions["components"] == "unit-length":
            return given
        axes: Array = given[:r] / np.sqrt(self.variances * self.variance_unit)[:, None]
        return axes

    def centred(self, rows: Array) -> Array:
        centred: Array = rows / self.truth.unit - self.truth.mean
        return centred

    def spectrum(self, name: str) -> Value:
        variances = self.truth.variances
        bound = np.full(len(variances), self.variance_bound)
        bound[self.case.k :][~resolvable(self.E, variances[self.case.k :])] = np.inf
        if name == "explained_variance":
            return Value(variances * self.variance_unit, bound * self.variance_unit)
        if name in ("singular_values", "standard_deviations"):
            n = self.case.n
            count = 1 if name == "singular_values" else divisor(self.conventions["divisor"], n)
            unit = self.unit * math.sqrt((n - 1) / count)
            with np.errstate(divide="ignore"):  # The root of a zero variance has no bound of this form.
                return Value(np.sqrt(variances) * unit, bound / np.sqrt(variances) * unit)
        return share(Value(variances / self.truth.total, bound / self.truth.total), name)

    def operand_size(self, name: str, right: Array) -> Array | float:
        if name not in (*SCORES, *INVERSES):
            return super().operand_size(name, right)
        reach = float(row_norms(self.case.rows / self.truth.unit).max()) + self.truth.reach
        if name in SCORES:
            return reach / self.score_units
        size: Array = (reach + np.abs(right / self.truth.unit).max()) * self.truth.unit
        return size

    def defines(self, name: str) -> bool:
        if self._count is None or (self.scaled and self.truth.constant.any() and self._divided_by_zero):
            return False
        if name == "explained_variance_ratio" and self.variances_are_of_scores:
            return self.resolved > 0 and bool(resolvable(self.E, self.truth.centred.var(axis=0).sum()))
        if name == "n_components":  # Some keep the parameter there as it was passed.
            value = np.asarray(self.result.outputs[name])
            return value.dtype.kind in "iu" or (value.dtype.kind == "f" and bool((value % 1 == 0).all()))
        if name == "correlations" and _holds_nan(self.result.outputs[name]):
            narrowest = self.truth.centred.var(axis=0).min()
            return self.resolved == self.case.k and bool(resolvable(self.E, narrowest))
        if name == "t_squared":  # It divides by each variance.
            count = (
                min(self.case.n - 1, self.case.d) if self.conventions["t-squared"] == "all" else self.case.k
            )
            return self.resolved > 0 and bool(resolvable(self.E, self.truth.variances[count - 1]))
        if name in NEED_AN_INVERSE:
            return self.gaussian is not None and self.gaussian.is_regular
        if name in INVERSES:
            return self.resolved == self.case.k and self.conventions["centred"] == "yes"
        if name in ("explained_variance", "singular_values", "standard_deviations") and not self.resolved:
            value = np.asarray(self.result.outputs[name])
            return value.dtype.kind == "f" and bool(np.isfinite(value).all())
        return self.resolved > 0 or name == "mean"

    @cached_property
    def _divided_by_zero(self) -> bool:
        """A constant column has no scaled value, so NaN is a way to refuse it."""
        return any(map(_holds_nan, self.result.outputs.values()))

    def finite_components(self, name: str) -> int:
        # Whitening a component without variance is 0/0.
        return self.resolved if self.whitened and name in SCORES else self.case.k

    def may_raise(self, name: str) -> bool:
        if self.resolved == 0 or self.truth.constant.any():
            return True
        if name in NEED_AN_INVERSE:
            return not self.defines(name)
        return self.resolved < self.case.k and (self.whitened or name in INVERSES)

    def hazards(self) -> set[str]:
        variances, k = self.truth.variances, self.case.k
        small = variances <= GRADED * variances[0]
        found = super().hazards()
        if small[k - 1]:
            found.add("component without variance" if self.rest_is_null else "graded spectrum")
        if small[: self.case.n - 1].any():
            found.add("near rank deficiency")
        return found

    def expected(self) -> dict[str, Array]:
        case, truth = self.case, self.truth
        variances, V = truth.variances[: case.k], truth.axes(case.k)
        if self.resolved < case.k:
            # Beyond the rank, any orthonormal completion is right.
            V[self.resolved :] = np.linalg.qr(V.T)[0].T[self.resolved :]
        if self.resolved and self.V is not None:
            reach = np.count_nonzero(truth.variances >= self.variances[-1] - self.E)
            V[: self.resolved] = nearest_basis(
                truth.axes(int(reach)), truth.variances[:reach], self.E, self.V
            )
        elif self.resolved and "new_scores" in self.outputs:
            V[: self.resolved] = self.axes_of_new_scores
        origin = truth.mean @ V.T if self.conventions["centred"] == "no" else 0
        scores = (truth.centred @ V.T + origin) / self.score_units
        answers = {
            "mean": truth.mean * truth.unit,
            "components": V,
            "explained_variance": variances * self.variance_unit,
            "singular_values": np.sqrt(variances * (case.n - 1)) * self.unit,
            "explained_variance_ratio": variances / truth.total,
            "n_components": np.array(float(self.chosen or case.k)),
            "scores": scores,
            "fit_scores": scores,
            "round_trip": (truth.mean + truth.centred @ V.T @ V) * truth.unit,
        }
        if self.conventions["components"] == "loadings":
            answers["components"] = V * np.sqrt(answers["explained_variance"])[:, None]
        if self.variances_are_of_scores:
            held = (truth.centred @ V.T).var(axis=0, ddof=1)
            answers["explained_variance"] = held * self.variance_unit
            answers["explained_variance_ratio"] = held / truth.centred.var(axis=0, ddof=1).sum()
        for name in ("standard_deviations", *(output.name for output in SHARES)):
            answers[name] = self.spectrum(name).right[: case.k]
        if case.new is not None:
            answers["new_scores"] = (self.centred(case.new) @ V.T + origin) / self.score_units
        for name in answers.keys() & SCORES if self.whitened else ():
            answers[name][:, self.resolved :] = 0  # There is nothing to whiten.
        if case.Z is not None:
            answers["reconstruction"] = (truth.mean + case.Z * self.score_units @ V) * truth.unit
        return answers | self.further_values()


def _holds_nan(output: Array) -> bool:
    """Whether it holds NaN or infinity, as a division by zero leaves."""
    value = np.asarray(output)
    return value.dtype.kind == "f" and not np.isfinite(value).all()
