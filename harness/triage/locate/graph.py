"""The values of a traced run, each held against the textbook's quantities."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from subspec.properties.core.landmarks import Directions, Landmark, Likeness, minor
from subspec.properties.core.measure import Array
from subspec.properties.core.method import Method, Trial
from subspec.properties.core.precision import is_single

LOOSEST, LOOSEST_SINGLE, TIGHTEST = 1e-7, 1e-4, 1e-13
"""The relative difference up to which a value is right. It stays well below the error that is sought."""


@dataclass(eq=False)
class Node:
    """A value that a statement made."""

    number: int
    file: str
    line: int
    code: str
    name: str
    call: int
    parents: list[int]
    value: Array | None
    likeness: Likeness = Likeness.NONE
    landmark: str = ""
    """The name of the quantity that it is."""

    @property
    def is_an_order(self) -> bool:
        """Whether it holds distinct indices, as argsort gives."""
        value = self.value
        return (
            value is not None and value.dtype.kind == "i" and value.ndim == 1 and len({*value}) == len(value)
        )

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing yet, as a sum before its loop."""
        return self.value is None or not self.value.any()


class Graph:
    def __init__(self, method: Method, trial: Trial, output: str, error: float | None):
        assert trial.result.trace
        self.trial, self.output, self.trace = trial, output, trial.result.trace
        self.nodes = [Node(number, **node) for number, node in enumerate(self.trace["nodes"])]
        self.got = np.asarray(trial.result.outputs.get(output, ()))
        shape = method.outputs[output].shape if output in method.outputs else ""
        self.is_about_directions = len(shape) == 2 and "k" in shape
        self._closeness = max(TIGHTEST, (error or 1) / 30)
        self._landmarks = _landmarks(method, trial)
        for node in self.nodes:
            node.likeness, node.landmark = self.likeness(node.value)
            # Scores with other signs than their directions look right by themselves.
            is_the_output = node.value is not None and np.array_equal(node.value, self.got)
            if shape in ("nk", "mk") and is_the_output and node.likeness is Likeness.SAME:
                node.likeness, node.landmark = Likeness.NONE, ""
        for node in self.nodes:
            if node.is_an_order and self._sorts_a_spectrum(node):
                node.likeness = Likeness.SAME

    def likeness(self, value: Array | None) -> tuple[Likeness, str]:
        """How near the value comes to a landmark, with that one's name if it is the same."""
        if value is None or not value.size or value.dtype.kind not in "biufc" or not np.isfinite(value).all():
            return Likeness.NONE, ""
        is_coarse = is_single(value) or self.trial.comparison.precision.single
        tolerance = min(self._closeness, LOOSEST_SINGLE if is_coarse else LOOSEST)
        if np.iscomplex(value).any() and np.iscomplex(self.got).any():
            return Likeness.NONE, ""
        real = np.squeeze(value.real.astype(float))
        real = real[-1] if real.ndim == 3 else real  # A stack with one matrix for each class.
        best = Likeness.NONE
        for landmark in self._landmarks:
            best = max(best, landmark.likeness(real, tolerance))
            if best is Likeness.SAME:
                return best, landmark.name if real.size > 1 else ""
        return best, ""

    def _sorts_a_spectrum(self, order: Node) -> bool:
        """Whether it puts right eigenvalues, from which it was made, best first."""
        for source in self.ancestors([order], lambda node: not node.is_an_order):
            values = source.value
            if source.likeness and values is not None and values.ndim == 1 and not source.is_an_order:
                assert order.value is not None
                if 0 <= order.value.min() <= order.value.max() < len(values):
                    best = np.sort(values.real)[::-1][: len(order.value)]
                    return bool(np.abs(values.real[order.value] - best).max() <= LOOSEST * best[0])
        return False

    def ancestors(
        self, nodes: Iterable[Node], stops: Callable[[Node], bool] = lambda node: False
    ) -> list[Node]:
        """Those from which the nodes were made, latest first. The walk takes in a stop, and ends there."""
        seen: set[int] = set()
        ahead = [parent for node in nodes for parent in node.parents]
        while ahead:
            if (number := ahead.pop()) not in seen:
                seen.add(number)
                ahead += [] if stops(self.nodes[number]) else self.nodes[number].parents
        return [self.nodes[number] for number in sorted(seen, reverse=True)]


def _landmarks(method: Method, trial: Trial) -> list[Landmark]:
    """The method's own, then the inputs, the sizes and the right outputs."""
    fit, case = trial.comparison, trial.case
    try:
        found = method.textbook().landmarks(fit)
    except np.linalg.LinAlgError:
        found = []
    given = [np.asarray(value) for value in method.inputs(case).values()]
    found += minor(*(value for value in given if value.dtype.kind in "biuf"))
    found += minor(case.n, case.n - 1, case.d, np.array(case.X.shape), np.eye(case.d))
    for name, value in fit.expected().items():
        shape = method.outputs[name].shape if name in method.outputs else ""
        if value.dtype.kind not in "biuf" or not value.size:
            continue
        if len(shape) == 2 and "k" in shape and len(value.T if shape[0] == "k" else value) > 1:
            found.append(
                Directions(name, value.T if shape[0] == "k" else value, () if fit.free_length else (1,))
            )
        else:
            found.append(Landmark(name, value.astype(float)))
    return found
