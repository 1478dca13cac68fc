"""The rows of libraries.toml: each is judged by subspec, and its faults are confirmed without subspec."""

import math
import os
import subprocess
import tomllib
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import subspec
from subspec.report import Finding, Run

HERE = Path(__file__).resolve().parent
DIRECT_SECONDS, HANG_SECONDS = 600, 15
PYTHON_START = "import sys\nimport numpy as np\ncolumn = lambda *values: np.array(values, float)[:, None]"
INTERPRETERS = {
    "r": (["Rscript", "-e"], "cat({})"),
    "octave": (["octave", "--no-gui", "--quiet", "--norc", "--eval"], "disp({})"),
    "javascript": (["node", "-e"], "console.log({})"),
}


def python_of(environment: str) -> str:
    """As .ci/libraries installs it."""
    return str(HERE.parent / f".venv-{environment}" / "bin" / "python")


def find_npm_packages() -> None:
    os.environ.setdefault("NODE_PATH", str(HERE.parent / "node_modules"))


@dataclass(frozen=True)
class Library:
    title: str
    language: str = "python"
    environment: str = ""
    distribution: str = ""
    imports: str = ""
    version: str = ""

    @property
    def python(self) -> str | None:
        return python_of(self.environment) if self.environment else None

    def release(self) -> str:
        metadata = f"from importlib.metadata import version\nversion({self.distribution!r})"
        return f"{self.title} {self._printed(self.version or metadata, DIRECT_SECONDS)}"

    def called(self, code: str, seconds: float) -> str:
        start = PYTHON_START if self.python else ""
        return self._printed(f"{start}\n{self.imports}\n{code}", seconds)

    def _printed(self, code: str, seconds: float) -> str:
        """The value of the last line, or what went wrong."""
        python = [self.python, "-W", "ignore", "-c"], "print({})"
        argv, printing = INTERPRETERS.get(self.language, python)
        *lines, last = code.strip().splitlines()
        program = "\n".join([*lines, printing.format(last)])
        try:
            done = subprocess.run([*map(str, argv), program], capture_output=True, text=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return f"no answer in {seconds} s"
        if done.returncode == 0:
            return done.stdout.strip()
        errors = done.stderr.strip().splitlines()
        return errors[-1] if self.python else next(line for line in errors if "error" in line.lower())


@dataclass(frozen=True)
class Fault:
    what: str
    finding: dict[str, str]
    code: str
    right: str
    limit: str = ""
    instead: str = ""

    def shown_by(self, finding: Finding) -> bool:
        facts = {
            "level": [finding.level],
            "output": [finding.output],
            "clause": finding.clauses,
            "hazard": finding.hazards,
            "family": finding.families,
        }
        return all(value in facts[key] for key, value in self.finding.items())

    def outcome(self, library: Library) -> str:
        return library.called(self.code, HANG_SECONDS if self.instead == "no answer" else DIRECT_SECONDS)

    def confirmed_by(self, outcome: str) -> bool:
        if self.instead:
            return self.instead in outcome
        try:
            # Beyond the rounding of float32, which some of these work in.
            return not math.isclose(float(outcome), Fraction(self.right), rel_tol=1e-6, abs_tol=1e-6)
        except ValueError:
            return False


@dataclass(frozen=True)
class Row:
    library: Library
    target: str
    faults: list[Fault]
    settings: dict[str, Any] = field(default_factory=dict)
    declare: dict[str, Any] = field(default_factory=dict)
    timeout: float = 30.0
    budget: float | None = None

    def judged(self, patience: float = 1.0, **options: Any) -> Run:
        """`patience` multiplies the budget of a slow library."""
        find_npm_packages()
        report = subspec.check(
            str(HERE / self.target) if ".py:" in self.target else self.target,
            settings=self.settings,
            declare=self.declare,
            python=self.library.python,
            timeout=self.timeout,
            budget=self.budget and self.budget * patience,
            isolated=True,
            **options,
        )
        (run,) = report.runs
        return run

    def missed(self, run: Run) -> list[Fault]:
        return [fault for fault in self.faults if not any(map(fault.shown_by, run.findings))]

    def unexplained(self, run: Run) -> list[Finding]:
        return [found for found in run.findings if not any(fault.shown_by(found) for fault in self.faults)]


def _rows() -> dict[str, Row]:
    stored = tomllib.loads((HERE / "libraries.toml").read_text("utf-8"))
    libraries = {name: Library(**fields) for name, fields in stored["libraries"].items()}
    return {
        name: Row(libraries[row.pop("library")], faults=[Fault(**f) for f in row.pop("faults", [])], **row)
        for name, row in stored["rows"].items()
    }


ROWS = _rows()
