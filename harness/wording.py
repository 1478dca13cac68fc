"""The words of a finding, shared by every format."""

import shlex
from fractions import Fraction
from typing import Any

import numpy as np

from subspec.report import Finding, Known, Report, Run, SavedCase

LAST_REPORT = ".subspec/last.json"
MOST_SHOWN = 48
"""Numbers of one array."""


def printable(text: str) -> str:
    """Text from a target, with nothing left in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def clipped(text: str, most: int = 1500) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"


def setting(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def fixed(entry: Known) -> str:
    return one_line(f"{''.join(entry.clauses[:1])} no longer fails. Remove its entry from the baseline.")


def verdict(report: Report) -> str:
    return {"pass": "conforms", "fail": "does not conform", "error": "could not be judged"}[report.verdict]


def worst_first(report: Report) -> list[Run]:
    return sorted(report.runs, key=lambda run: run.verdict == "pass")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _short(value: Any) -> str:
    text = str(value).removesuffix(".0")
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def _nested(values: Any, show: Any) -> str:
    return f"[{', '.join(_nested(v, show) for v in values)}]" if np.ndim(values) else str(show(values))


def matrix_text(rows: Any, dtype: str) -> str:
    array = np.array(rows, dtype)
    if array.size > MOST_SHOWN:
        return f"a {len(array)}×{array.shape[1]} matrix (see the JSON report)"
    offset, prefix = float(f"{array.min():.0e}"), ""
    if abs(offset) >= 1000 and np.abs(array - offset).max() < abs(offset) / 10 and (array % 1 == 0).all():
        array, prefix = (array - offset).astype(int), f"{_short(f'{offset:.0e}')} + "
    if array.shape[1] == 1 and len(array) > 1:
        return f"{prefix}{_nested(array[:, 0], _short)} as one column"
    return prefix + _nested(array, _short)


def input_text(case: SavedCase, output: str = "") -> str:
    parts = [f"X = {matrix_text(case.X, case.dtype)}"]
    if case.y is not None and len(case.y) <= MOST_SHOWN:
        parts.append(f"y = {case.y}")
    parts.append(f"n_components = {case.fraction}" if case.fraction else f"k = {case.k}")
    parts += [f"{name} = {value}" for name, value in case.options.items()]
    if case.new and output in ("new_scores", "predictions", "probabilities", "state"):
        parts.append(f"new rows = {matrix_text(case.new, case.dtype)}")
    if case.Z and output == "reconstruction":
        parts.append(f"Z = {matrix_text(case.Z, 'float64')}")
    manner = {
        f"dtype {case.dtype}": case.dtype != "float64",
        {"F": "Fortran order", "strided": "a strided view"}.get(case.layout, "sparse"): case.layout != "C",
        "read-only": not case.writeable,
        f"in batches of {case.batches}": bool(case.batches),
        "through fit_transform": case.entry != "fit",
    }
    parts += [text for text, holds in manner.items() if holds]
    for other, text in (case.earlier, "after a fit on"), (case.other, "with a second instance fitted on"):
        if other:
            parts.append(f"{text} {matrix_text(other.X, other.dtype)}")
    return ", ".join(parts)


def _with_fraction(value: float, digits: int) -> str:
    fraction = Fraction(value).limit_denominator(999) if np.isfinite(value) else Fraction(0)
    decimal = _short(f"{value + 0:.{digits}g}")
    exact = 1e-3 < abs(value) < 1e6 and abs(fraction - Fraction(value)) <= abs(value) * 2.0**-50
    return (
        f"{fraction} = {decimal}"
        if exact and float(decimal) != value and fraction.denominator > 1
        else decimal
    )


def values_text(finding: Finding) -> tuple[str | None, str | None]:
    """What came back and what is right, with enough digits to differ. Of a large output, its worst row."""
    got, right = (outputs.get(finding.output) for outputs in (finding.got, finding.right))
    label, digits = finding.output, 6
    if got is not None and right is not None and np.shape(got) == np.shape(right) and not finding.note:
        first, second = np.array(got), np.array(right)
        numeric = first.dtype.kind == second.dtype.kind == "f"
        gaps = np.abs(first - second) if numeric else first.astype(object) != second.astype(object)
        if numeric and 0 < gaps.max() < np.inf:
            digits = int(np.clip(3 + np.log10(np.abs(first).max() / gaps.max() + 1), 6, 17))
        if first.size > MOST_SHOWN // 4:
            place = np.unravel_index(gaps.argmax(), gaps.shape)[: 1 + (first[0].size > MOST_SHOWN // 4)]
            got, right = first[place].tolist(), second[place].tolist()
            label += f"[{', '.join(map(str, place))}]"

    def shown(values: Any, fractions: bool) -> str | None:
        if values is None or np.size(values) > MOST_SHOWN:
            return None

        def number(value: Any) -> str:
            if not isinstance(value, float):
                return "nan" if value is None else repr(value)
            return _with_fraction(value, digits) if fractions else _short(f"{value + 0:.{digits}g}")

        return f"{label} = {_nested(values, number)}"

    return shown(got, False), shown(right, np.size(right or []) <= 4)


def title(finding: Finding) -> str:
    level = f"{finding.level}: {', '.join(finding.hazards)}" if finding.hazards else finding.level
    others = len(finding.clauses) - 1
    return f"{finding.clauses[0]} ({level})" + f", and {count(others, 'clause')} with the same cause" * bool(
        others
    )


def replay_command(run: Run, report: str = LAST_REPORT) -> str:
    words = ["subspec", "check", *(["--command", run.command] if run.command == run.target else [run.target])]
    if run.python:
        words += ["--python", run.python]
    if run.method not in ("pca", "lda"):
        words += ["--method", run.method]
    for name, value in run.settings.items():
        words += ["--set", f"{name}={value}"]
    for name in run.declared:
        value = run.conventions[name]
        words += ["--declare", f"{name}={','.join(value) if isinstance(value, list) else value}"]
    return shlex.join([*words, "--case", report])


def details(finding: Finding) -> list[tuple[str, str]]:
    """Labelled lines, safe to print."""
    got, right = values_text(finding)
    subject = "" if finding.output in ("fit", "input", "state") else f"{finding.output}: "
    lines = {
        "input": input_text(finding.case, finding.output),
        "got": "; ".join(filter(None, [finding.note and subject + finding.note, got])),
        "right": right and right + " (from exact arithmetic)" * finding.confirmed,
        "cause": finding.diagnosis,
        "beware": ""
        if finding.reproducible
        else "It did not recur in a fresh process: chance or hidden state.",
        "reason": finding.reason,
        "read": f"subspec explain {finding.pitfall or finding.clauses[0]}",
    }
    return [(label, printable(text)) for label, text in lines.items() if text]


def headline(run: Run) -> str:
    settings = "".join(f" {name}={value}" for name, value in run.settings.items())
    return printable(f"{run.target}{settings} as {run.method}")


def summary(run: Run) -> list[tuple[str, str]]:
    """Labelled lines, safe to print."""
    by_status = {
        status: [clause for clause in run.clauses if clause.status == status]
        for status in ("pass", "fail", "known", "undecided", "skipped")
    }
    counts = ", ".join(f"{len(clauses)} {status}" for status, clauses in by_status.items() if clauses)
    failing = {finding.level for finding in run.findings if not finding.known}
    levels = [level for level in ("core", "robust") if level in {*run.families.values(), *failing}]
    conventions = (
        f"{name}={','.join(value) if isinstance(value, list) else value}"
        + " (declared)" * (name in run.declared)
        for name, value in run.conventions.items()
    )
    reasons: dict[str, list[str]] = {}
    for family, reason in run.not_reached.items():
        reasons.setdefault(reason, []).append(family)
    judgements = count(sum(clause.judged for clause in run.clauses), "judgement")
    lines = {
        "error": run.error,
        "levels": ", ".join(
            f"{level} {'fails' if level in failing else 'passes'}" for level in levels if not run.error
        ),
        "judged": f"{count(run.cases, 'case')}, {judgements}"
        + (f", down to relative errors of {run.resolution:.0e}" if run.resolution else ""),
        "clauses": counts,
        "held to": ", ".join(conventions),
        "skipped": ", ".join(clause.id for clause in by_status["skipped"]),
        "undecided": ", ".join(clause.id for clause in by_status["undecided"]),
        "refused": run.refused
        and f"{count(sum(run.refused.values()), 'case')}, fairly: {', '.join(run.refused)}",
        "not reached": "; ".join(f"{', '.join(families)} ({reason})" for reason, families in reasons.items()),
        "proved": "; ".join(f"{name} at {sizes}" for name, sizes in run.proved.items()),
        "note": " ".join(run.notes),
    }
    return [(label, printable(text)) for label, text in lines.items() if text]
