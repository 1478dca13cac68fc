"""Names the lines at which Python code leaves the mathematics, from one traced run of a failing case."""

import os
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from subspec.properties.core.method import Trial
from subspec.properties.core.ordinary import is_ordinary
from subspec.report import Place
from subspec.targets.python import LiveTarget, PythonTarget
from subspec.triage.cause import Cause
from subspec.triage.experiments import SECOND_FIT, Experiments
from subspec.triage.locate.graph import Graph, Node
from subspec.triage.locate.suspects import suspects, upstream

MOST_PLACES, MOST_NAMED = 3, 4
MOST_ROWS, MOST_ENTRIES = 700, 20_000
"""Of a case that is traced. A Gram matrix is among the landmarks."""


def locate(experiments: Experiments, cause: Cause) -> tuple[list[Place], list[str]]:
    """The likeliest lines, and the quantities that were right by the first of them."""
    if SECOND_FIT in cause.cures:
        return [], []  # Each of the two fits is right, so no value leaves the mathematics.
    runner = experiments.runner
    trial = _clearest(experiments, cause)
    if not (trial and cause.reproducible and isinstance(runner.target, PythonTarget | LiveTarget)):
        return [], []
    traced = runner.holding({}, binding=replace(runner.binding, traced=True)).trial(trial.case)
    if not (traced and traced.result.trace and experiments.wrong(traced, cause.output)):
        return [], []
    output = experiments.shown(traced, cause.output)
    try:
        with np.errstate(all="ignore"):
            graph = Graph(runner.method, traced, output, experiments.error(traced, output))
            found = suspects(graph)
            if cause.output not in (earlier := experiments.roots(traced)) and earlier:
                spoilt = upstream(Graph(runner.method, traced, earlier[0], None))
                found = [node for node in found if node.number not in spoilt] or found
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return [], []  # The values may be anything, and a line is not worth the verdict.
    places = {(node.file, node.line): Place(_shown(node.file), node.line, node.code) for node in found}
    return list(places.values())[:MOST_PLACES], _right_before(found[0], graph.nodes) if found else []


def _clearest(experiments: Experiments, cause: Cause) -> Trial | None:
    """A failure on generic data, with several components. On a witness, many values agree by chance."""

    def clarity(trial: Trial) -> tuple[float, ...]:
        case, error = trial.case, experiments.error(trial, cause.output)
        is_visible = error is None or error > 1e-3
        is_plain = len({case.n, case.d, case.k, 0 if case.new is None else len(case.new)}) == 4
        fit = trial.comparison
        is_traceable = bool(np.any(trial.result.outputs.get(cause.output, 1) != 0))  # Zeros are everywhere.
        return (
            is_traceable,
            is_ordinary(fit),
            is_visible,
            min(case.d, 4),
            min(case.k, 2),
            is_plain,
            -case.X.size,
        )

    trials = [trial for trial in cause.trials if cause.output in experiments.roots(trial)]
    small = [t for t in trials or cause.trials if _can_be_traced(t)]
    return max(small, key=clarity, default=cause.witness if _can_be_traced(cause.witness) else None)


def _can_be_traced(trial: Trial) -> bool:
    return trial.case.n <= MOST_ROWS and trial.case.X.size <= MOST_ENTRIES and not trial.result.fatal


def _shown(file: str) -> str:
    """The path from the working folder, if the file lies below it."""
    below = os.getcwd() + os.sep
    return os.path.abspath(file).removeprefix(below)


def _right_before(suspect: Node, nodes: Iterable[Node]) -> list[str]:
    first: dict[str, str] = {}
    for node in nodes:
        if node.landmark and node.number < suspect.number:
            file = "line " if node.file == suspect.file else f"{os.path.basename(node.file)}:"
            first.setdefault(node.landmark, f"{node.landmark} ({file}{node.line})")
    return list(first.values())[-MOST_NAMED:]
