"""Finds out what is free in an output by asking the judge, so that it holds for any method."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from subspec.examiner import Examiner
from subspec.properties.case import Case, Result
from subspec.properties.fit import Fit
from subspec.properties.measure import THRESHOLD, Array


class Freedom:
    """A direction is a slice of an output along its axis of components, or a whole vector."""

    def __init__(self, examiner: Examiner, fit: Fit, name: str):
        self.examiner, self.fit, self.name = examiner, fit, name
        self.outputs = examiner.method.outputs
        self.right = fit.answers()
        self.directed = [n for n in fit.outputs if n in self.right and self._axis(n) is not None]

    def _axis(self, name: str) -> int | None:
        shape = self.outputs[name].shape
        return shape.index("k") if len(shape) == 2 and "k" in shape else None

    def in_rows(self, name: str) -> bool:
        return self._axis(name) == 0

    def answers(self, case: Case) -> dict[str, Array]:
        return self.examiner.method.Fit(case, Result(), self.fit.conventions).answers()

    def ratio(self, changed: Mapping[str, Array], case: Case | None = None) -> float:
        """The worst error over bound in the changed outputs, when those that they rest on are right."""
        right = self.widest[1] if case else self.right
        outputs = {
            n: right[n] for n in self.fit.outputs if n in right and n in {*self.directed, *self._bases}
        }
        judged = self.examiner.judge(case or self.fit.case, Result({**outputs, **changed})).judgements
        ratios = [j.measure.ratio for j in judged if j.output in changed and j.clause != "model.sign"]
        return max(ratios, default=0.0)

    @cached_property
    def _bases(self) -> set[str]:
        return set(self.outputs[self.name].after)

    @cached_property
    def widest(self) -> tuple[Case, dict[str, Array]]:
        """The case with every component asked for, since a tie may reach beyond k."""
        case = self.fit.case
        case = case.but(k=max(case.k, self.examiner.method.most_components(case)), Z=None, fraction=None)
        return case, self.answers(case)

    def _allows(self, names: list[str], change: Callable[[Array], Array]) -> bool:
        changed = {n: change(self.right[n]) for n in names}
        return self.ratio(changed) <= THRESHOLD

    @cached_property
    def group(self) -> list[str]:
        """The outputs that change sign together. The first says which signs were chosen."""
        output = self.outputs[self.name]
        takes_scores = any(
            argument == "Z" or argument in self.directed for argument in output.arguments or ()
        )
        alone = self.name in self.directed or (len(output.shape) == 1 and output.shape != "k")
        if (
            alone
            and not output.labels
            and self.right[self.name].any()
            and self._allows([self.name], np.negative)
        ):
            return [self.name]
        together = (self.name in self.directed or takes_scores) and self._allows(self.directed, np.negative)
        return self.directed if together else []

    @cached_property
    def any_length(self) -> bool:
        return bool(self.group) and self._allows(self.group, lambda right: 2 * right)

    def ties(self, angle: float) -> list[int]:
        """A group's number for each component that matters: turning by the angle within one goes unseen."""
        case, right = self.widest
        groups = [0]
        for first in range(case.k - 1):
            turned = {name: self._turned(name, right[name], first, angle) for name in self.group}
            tied = self.ratio(turned, case) <= THRESHOLD
            if first + 1 >= self.fit.resolved and not tied:
                break
            groups.append(groups[-1] + (not tied))
        return groups

    def _turned(self, name: str, array: Array, first: int, angle: float) -> Array:
        turned = array.copy()
        pair = (turned.T if self.in_rows(name) else turned)[:, first : first + 2]
        pair[...] = pair @ np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        return turned
