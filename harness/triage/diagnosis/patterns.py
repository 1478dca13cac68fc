"""Ways in which an output's numbers are visibly the right ones, altered. They hold for every method."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from subspec.properties.core.conventions import Conventions
from subspec.properties.core.measure import Array
from subspec.triage.diagnosis.matching import Evidence

DIFFERENT = 1e-6
"""An entry is wrong if it is off by this share of the largest."""


class Pattern(NamedTuple):
    name: str
    text: str
    declare: Conventions | None = None


def altered_digits(evidence: list[Evidence]) -> Iterator[Pattern]:
    output = evidence[0].output
    for decimals in range(1, 14):
        step = 10.0**-decimals
        if all(
            (np.round(e.got, decimals) == e.got).all() and e.error < step and e.got.any() for e in evidence
        ):
            yield Pattern("rounded", f"{output} is rounded to {decimals} decimals.", {"decimals": decimals})
    for digits in range(3, 16):
        short = all(float(f"{value:.{digits}g}") == value for e in evidence for value in e.got.ravel()[:50])
        if short and all(e.error < 10.0 ** (2 - digits) * np.abs(e.right).max() for e in evidence):
            text = f"{output} keeps only {digits} digits. As text, write it with %.17g."
            yield Pattern("rounded", text, {"digits": digits})
    if all(map(_is_zeroed, evidence)):
        largest = max(np.abs(e.right[e.got == 0]).max() for e in evidence)
        yield Pattern("zeroed", f"{output} is exactly 0 in place of values up to {largest:.2g}.")
        return
    if (factor := common_factor(evidence)) is not None:
        shown = factor_text(factor)
        mirrored = "mirrored: it is " if shown == "-1" else ""
        yield Pattern(f"factor {shown}", f"{output} is {mirrored}the right value times {shown}.")


def common_factor(evidence: list[Evidence]) -> float | None:
    """The one number by which every right value is multiplied, if that is all that is wrong."""
    clearest = max(evidence, key=lambda e: e.ratio)
    factor = float(np.vdot(clearest.got, clearest.right) / np.vdot(clearest.right, clearest.right))
    return factor if all(e.matches(factor * e.right) for e in evidence) else None


def factor_text(factor: float) -> str:
    if abs(factor - 1) < 1e-3:
        return f"1 {'+' if factor > 1 else '−'} {abs(factor - 1):.3g}"
    return f"{factor:.4g}"


def factor_on_sizes(evidence: list[Evidence]) -> float | None:
    """The factor by which the entries are too large, whatever their order and their signs."""
    sizes = []
    for each in evidence:
        got, right = (np.sort(np.abs(values), axis=None) for values in (each.got, each.right))
        sizes.append(replace(each, got=got, right=right, error=float(np.abs(got - right).max())))
    factor = common_factor(sizes)
    return factor if factor and abs(factor - 1) > DIFFERENT else None


def _wrong(evidence: Evidence) -> Array:
    wrong: Array = np.abs(evidence.got - evidence.right) > DIFFERENT * np.abs(evidence.right).max()
    return wrong


def _is_zeroed(evidence: Evidence) -> bool:
    wrong = _wrong(evidence)
    return bool(wrong.any() and not evidence.got[wrong].any())


def clip_in(evidence: Evidence) -> float | None:
    """The size at which the right values were cut off, if that is all that is wrong."""
    got, right = evidence.got, evidence.right
    if got.dtype.kind != "f" or right.dtype.kind != "f":
        return None
    bound = float(np.abs(got).max())
    is_clipped = np.abs(got - np.clip(right, -bound, bound)).max() <= DIFFERENT * bound
    return bound if is_clipped and 0 < bound < np.abs(right).max() else None


class Limits(NamedTuple):
    """Those to which values are clipped. An open side is infinite."""

    low: float
    high: float

    def explain(self, evidence: Evidence) -> bool:
        is_numeric = evidence.got.dtype.kind == evidence.right.dtype.kind == "f"
        return is_numeric and evidence.matches(np.clip(evidence.right, self.low, self.high))

    @property
    def text(self) -> str:
        if self.low == -self.high:
            return f"at a size of {self.high:g}"
        sides = {"below": self.low, "above": self.high}
        return " and ".join(f"from {side} at {at:g}" for side, at in sides.items() if np.isfinite(at))


def limits_in(evidence: list[Evidence]) -> Limits | None:
    """The limits at which the right values were cut off, if some values lie between them."""
    got = np.concatenate([each.got.ravel() for each in evidence])
    low, high = float(got.min()), float(got.max())
    for limits in Limits(-np.inf, high), Limits(low, np.inf), Limits(low, high):
        if ((limits.low < got) & (got < limits.high)).any() and all(map(limits.explain, evidence)):
            return limits
    return None
