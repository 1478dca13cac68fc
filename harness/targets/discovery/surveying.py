"""Asks the worker to make calls, and keeps what each array was under each variation of the data."""

import math
import re
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from subspec.properties.core.case import Problem
from subspec.properties.core.measure import Array
from subspec.targets.discovery import names
from subspec.targets.discovery.calls import Form, Parameter, Plan, Signature
from subspec.targets.discovery.samples import (
    COLUMNS,
    NEW_ROWS,
    ORDER,
    ROWS,
    SCORE_ROWS,
    SHIFT,
    Sample,
    sample,
)
from subspec.targets.python import LiveTarget, PythonTarget

LEAST_PATIENCE = 5.0
"""Seconds for a method that was not asked for by name, beside ten times those of the fit."""


def signature_from(fields: Mapping[str, Any]) -> Signature:
    return Signature([Parameter(**each) for each in fields["parameters"]], fields["is_quiet"])


def real(array: Array) -> Array:
    """The array as floats. Text gives NaN."""
    return np.full(array.shape, np.nan) if array.dtype.kind == "U" else array.real.astype(float)


def alike(first: Array | None, second: Array | None, tolerance: float = 1e-4) -> bool:
    if first is None or second is None or first.shape != second.shape:
        return False
    return bool(np.linalg.norm(first - second) <= tolerance * np.linalg.norm(second))


def _share_a_corner(first: Array, second: Array) -> bool:
    corner = tuple(map(slice, map(min, first.shape, second.shape)))
    return first.ndim == second.ndim and np.array_equal(first[corner], second[corner], equal_nan=True)


def cosines(first: Array, second: Array) -> Array:
    """The size of the cosine between each row of the first and each of the second."""
    a, b = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (first, second))
    sizes: Array = np.nan_to_num(np.abs(a @ b.T))
    return sizes


@dataclass(frozen=True, eq=False)
class Find:
    """An array that a target left within reach."""

    source: str
    name: str
    call: str
    """The call that returned it, "fit" for the fit, or nothing for an attribute."""
    raw: Array
    data: Sample
    views: dict[str, Array] = field(default_factory=dict)
    """Its value under each variation, without the axes of length one."""

    @cached_property
    def value(self) -> Array:
        return real(self.raw).squeeze()

    @cached_property
    def claim(self) -> str:
        return names.array_named(self.name)

    @cached_property
    def promise(self) -> str:
        """The use that is named by the method that returned it, alone or among other values."""
        method = re.search(r"\.(\w+)\(", self.call)
        return names.use_named(method[1]) if method else ""

    @cached_property
    def axes(self) -> str:
        """A letter for each axis, as in `Output.shape`. r is any other length that does not follow k."""
        more = self.views.get("more", self.value)
        sizes = {self.data.class_count: "c", ROWS: "n", COLUMNS: "d", NEW_ROWS: "m", SCORE_ROWS: "z"}
        pairs = zip(
            self.value.shape, more.shape if more.ndim == self.value.ndim else self.value.shape, strict=True
        )
        return "".join("k" if size != later else sizes.get(size, "r") for size, later in pairs)

    def growth(self, variation: str) -> float:
        """The power of two by which the variation changes its norm."""
        after, before = np.linalg.norm(self.views.get(variation, np.nan)), np.linalg.norm(self.value)
        return math.log2(after / before) if 0 < after < math.inf and 0 < before < math.inf else math.nan

    @cached_property
    def degree(self) -> float:
        """1 if it doubles with the data, 2 if it quadruples, and 0 if it has no unit."""
        return float(np.round(self.growth("doubled")))

    def ignores(self, variation: str) -> bool:
        """Whether the variation changes nothing but signs."""
        return variation in self.views and alike(np.abs(self.views[variation]), np.abs(self.value))

    @property
    def follows_k(self) -> bool:
        """Whether another k changes its shape or its values."""
        return "more" in self.views and not self.ignores("more")

    @property
    def counts_k(self) -> bool:
        """Whether an axis is just k long."""
        return ("k", self.data.k) in zip(self.axes, self.value.shape, strict=True)

    def repeats(self, other: "Find") -> bool:
        """Whether it has the other's very numbers on every sample, as far as the shorter of the two goes."""
        pairs = [(self.value, other.value), *((v, other.views.get(name)) for name, v in self.views.items())]
        return all(
            theirs is not None and (_share_a_corner(mine, theirs) or _share_a_corner(mine.T, theirs))
            for mine, theirs in pairs
        )

    def share_of_shift(self, variation: str) -> float:
        """How much of the variation's shift it follows."""
        after = self.views.get(variation)
        if after is None or after.shape != self.value.shape or "d" not in self.axes:
            return math.nan
        return float(
            np.mean(np.moveaxis(after - self.value, self.axes.index("d"), -1) @ SHIFT) / (SHIFT @ SHIFT)
        )

    def follows_columns(self, axis: int) -> int:
        """How many of its vectors along that axis are reordered with the data's columns."""
        after = self.views.get("reordered")
        if after is None or after.shape != self.value.shape or after.shape[axis] != COLUMNS:
            return 0
        before, after = (np.atleast_2d(np.moveaxis(each, axis, -1)) for each in (self.value, after))
        return int(np.count_nonzero(cosines(before[:, ORDER], after).max(axis=1) > 0.999))


class Survey(NamedTuple):
    finds: list[Find]
    problems: dict[str, Problem]
    methods: dict[str, Signature]
    owner: str
    """The variable that holds the fitted object."""
    keys: list[str] | None
    """Those of the result, if it is a mapping."""
    members: list[str]
    """The names that the fitted object has, inherited ones too."""


@dataclass(frozen=True)
class Fitting:
    """A plan and a form, spelt out."""

    model: str
    fit: str
    form: Form
    is_guess: bool = False

    @classmethod
    def of(cls, plan: Plan, form: Form, settings: Collection[str]) -> "Fitting":
        model = plan.model.source(form.values, settings) if plan.model else ""
        fits = [call.source(form.values, settings) for call in plan.fits]
        fit = f"({', '.join(fits)})[-1]" if len(fits) > 1 else "".join(fits)
        return cls(model, fit, form, plan.is_guess)

    @property
    def data(self) -> Sample:
        return sample(self.form.class_count)

    @property
    def parts(self) -> dict[str, str]:
        return {key: source for key, source in (("model", self.model), ("fit", self.fit)) if source}


class Surveyor:
    def __init__(self, target: PythonTarget | LiveTarget, timeout: float):
        self._target, self._timeout = target, timeout
        self._fit_seconds = 0.0

    def outline(self) -> tuple[Signature, dict[str, Signature]]:
        """The signature of the target, and of each method of a class."""
        reply = self._target.ask({}, self._timeout)
        return signature_from(reply), {name: signature_from(each) for name, each in reply["methods"].items()}

    def survey(
        self, fitting: Fitting, calls: Sequence[str] = (), data: Sample | None = None, named: bool = False
    ) -> Survey:
        """Fits and makes the calls. Only `named` calls may write, or take as long as a fit may."""
        request = {
            "inputs": (data or fitting.data).inputs(fitting.form.labels),
            "model": fitting.model,
            "fit": fitting.fit,
            "is_guess": fitting.is_guess,
            "calls": list(calls),
            "named": list(calls) if named else [],
            "methods": not calls and data is None,
        }
        brief = min(self._timeout, LEAST_PATIENCE + 10 * self._fit_seconds)
        began = time.perf_counter()
        reply = self._target.ask(request, brief if calls and not named else self._timeout)
        if not calls:
            self._fit_seconds = time.perf_counter() - began
        return Survey(
            [
                Find(source, name, call, raw, fitting.data)
                for source, name, call, raw in reply.get("found", ())
            ],
            {call: Problem(*problem) for call, problem in reply["problems"].items()},
            {name: signature_from(each) for name, each in reply.get("methods", {}).items()},
            reply.get("owner", ""),
            reply.get("keys"),
            reply.get("members", []),
        )

    def varied(self, fitting: Fitting, finds: Sequence[Find], samples: Mapping[str, Sample]) -> list[Find]:
        """The finds, with their values on each of the samples."""
        varied = {find.source: replace(find, views=dict(find.views)) for find in finds}
        calls = [call for call in dict.fromkeys(find.call for find in finds) if call not in ("", "fit")]
        for variation, data in samples.items():
            for find in self.survey(fitting, calls, data).finds:
                if find.source in varied:
                    varied[find.source].views[variation] = find.value
        return list(varied.values())
