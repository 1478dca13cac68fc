"""`--python`, with the Python 3.8 that SUBSPEC_OLD_PYTHON names. It has NumPy, and no subspec."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import subspec

TARGET = """
import numpy as np

class Right:
    def __init__(self, n_components):
        self.k = n_components

    def fit(self, X):
        X = np.array(X, float)
        self.mean_ = X.mean(axis=0)
        _, singular, axes = np.linalg.svd(X - self.mean_, full_matrices=False)
        self.components_, self.singular_values_ = axes[: self.k], singular[: self.k]
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

class WritesInput(Right):
    def fit(self, X):
        super().fit(X)
        if X.flags.writeable:
            X[0] = X[1]
        return self

class KeepsFirstFit(Right):
    def fit(self, X):
        return self if hasattr(self, "mean_") else super().fit(X)

def spectrum(X):
    return {"singular_values": np.linalg.svd(X - X.mean(axis=0, dtype=float), compute_uv=False)}

def mean(X):
    return X.mean(axis=0, dtype=float)
"""


@pytest.fixture
def old(tmp_path, monkeypatch):
    python = os.path.abspath(os.environ["SUBSPEC_OLD_PYTHON"])
    monkeypatch.chdir(tmp_path)
    Path("target.py").write_text(TARGET)
    Path("formulas.py").write_text("from target import mean")
    return python


def test_the_interpreter_is_old_and_lacks_subspec(old):
    code = "import importlib.util, sys; print(sys.version_info[:2], importlib.util.find_spec('subspec'))"
    assert subprocess.check_output([old, "-c", code], text=True).strip() == "(3, 8) None"


@pytest.mark.parametrize(
    ("target", "broken"),
    [
        ("target.py:Right", []),
        ("target:WritesInput", ["model.input-unchanged"]),
        ("target:KeepsFirstFit", ["model.refit"]),
        ("target:spectrum", []),
        ("formulas.py", []),
    ],
)
def test_the_clauses_end_as_they_do_here(old, target, broken):
    there, here = (
        subspec.check(target, python=python, cases=200).runs[0] for python in (old, sys.executable)
    )
    assert there.verdict == ("fail" if broken else "pass")
    assert sorted({finding.clauses[0] for finding in there.findings}) == broken
    assert [(c.id, c.status) for c in there.clauses] == [(c.id, c.status) for c in here.clauses]


def test_an_interpreter_without_numpy_is_told_so(old):
    subprocess.run([old, "-m", "venv", "--without-pip", "bare"], check=True)
    argv = [sys.executable, "-m", "subspec", "check", "target:Right", "--python", "bare/bin/python"]
    run = subprocess.run(argv, capture_output=True, text=True)
    assert run.returncode == 2 and "-m pip install numpy" in run.stderr
