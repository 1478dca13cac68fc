"""The report on a screen. It leads with the verdict."""

import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from subspec import wording
from subspec.report import Report, Run

MOST_FINDINGS = 4
"""Shown in full, for each run. The rest get a line each."""
COLOURS = {
    "PASS": "bold green",
    "FAIL": "bold red",
    "ERROR": "bold red",
    "KNOWN": "yellow",
    "FIXED": "bold yellow",
}


def _labelled(lines: list[tuple[str, str]], width: int) -> Iterator[str]:
    for label, text in lines:
        start = f"  {label:<12}"
        yield from textwrap.wrap(
            text, width, initial_indent=start, subsequent_indent=" " * len(start), break_on_hyphens=False
        )


def _run_lines(run: Run, spec: str, replay: str | None, width: int) -> Iterator[str]:
    new = [finding for finding in run.findings if not finding.known]
    found = f": {wording.count(len(new), 'finding')}" * bool(new)
    yield f"{run.verdict.upper()}  {wording.headline(run)}{found} (spec {spec})"
    yield from _labelled(wording.summary(run), width)
    for number, finding in enumerate(new):
        yield from [""] * (number <= MOST_FINDINGS)
        yield f"FAIL  {wording.title(finding)}"
        if number < MOST_FINDINGS:
            yield from _labelled(wording.details(finding), width)
    if new and replay:
        yield from ("", f"  {'replay':<12}{wording.printable(wording.replay_command(run, replay))}")
    for finding in run.findings[len(new) :]:
        yield f"KNOWN {wording.title(finding)}" + f": {wording.printable(finding.reason)}" * bool(
            finding.reason
        )
    for entry in run.fixed:
        clause = wording.printable("".join(entry.clauses[:1]))
        yield f"FIXED {clause} no longer fails. Remove its entry from the baseline."


def as_text(report: Report, replay: str | None = None, width: int = 110) -> str:
    """`replay` is where the JSON report was saved."""
    blocks = ["\n".join(_run_lines(run, report.spec, replay, width)) for run in report.runs]
    if len(blocks) > 1:
        passing = sum(run.verdict == "pass" for run in report.runs)
        blocks.insert(0, f"{report.verdict.upper()}  {passing} of {len(blocks)} runs conform")
    return "\n\n".join([*blocks, *([f"ERROR {wording.printable(report.error)}"] if report.error else [])])


def show(report: Report, replay: str | None, tests: Path | None = None) -> None:
    if not sys.stdout.isatty():
        print(as_text(report, replay))
        return
    from rich.console import Console
    from rich.text import Text

    text = Text(as_text(report, replay, min(max(shutil.get_terminal_size().columns, 50), 110)))
    for word, style in COLOURS.items():
        text.highlight_regex(f"(?m)^{word}", style)
    Console().print(text, soft_wrap=True)
