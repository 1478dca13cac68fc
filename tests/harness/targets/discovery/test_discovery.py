"""Code is judged as its author wrote it. A misreading never accuses it, and never lets it pass."""

import functools
import importlib.util
import os
import re
import shlex
import textwrap

import numpy as np
import pytest
from support import lda_programs, pca_classes, programs  # noqa: F401

import subspec

SHORT = {"level": "core", "cases": 40, "isolated": True}
PLAIN = """
import numpy as np

def helper(X):
    return X - X.mean(axis=0)

def pca(X, k):
    _, s, Vt = np.linalg.svd(helper(X), full_matrices=False)
    return helper(X) @ Vt[:k].T, s[:k]
"""


def each_of(group):
    return pytest.mark.parametrize(("program", "expected"), group.items(), ids=[p.__name__ for p in group])


@each_of(programs.RIGHT)
def test_a_right_program_passes_on_all_its_outputs(program, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = subspec.check(program, **SHORT)
    assert report.passed, report
    assert set(report.runs[0].outputs) == set(expected.split()) and not os.listdir()


@each_of(programs.FAULTY)
def test_a_faulty_program_fails_in_its_wrong_output(program, expected):
    assert expected in [finding.output for finding in subspec.check(program, **SHORT).findings]


@each_of(programs.DOUBTFUL)
def test_a_doubt_is_a_question_with_its_answer(program, expected):
    try:
        report = subspec.check(program, **SHORT)
        message = report.runs[0].error
        assert report.exit_status == 2, report
    except subspec.UsageError as error:
        message = str(error)
    assert expected in message


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    "spoil", [lambda a: a * 1.01, lambda a: a + 0.01, lambda a: a[::-1], np.round, np.zeros_like]
)
@pytest.mark.parametrize("program", [programs.returns_a_tuple, programs.takes_columns_and_k_first])
def test_no_corrupted_output_passes(program, spoil, place):
    @functools.wraps(program)
    def spoilt(*arguments):
        return tuple(spoil(a) if at == place else a for at, a in enumerate(program(*arguments)))

    try:
        report = subspec.check(spoilt, level="core", cases=1, isolated=True)
        assert not report.passed, report
    except subspec.UsageError as error:
        assert "two ways" in str(error)


def test_the_options_of_a_question_can_be_pasted(project):
    project.write(
        "mine.py", "from numpy import *\ndef pca(X):\n    return linalg.eigh(atleast_2d(cov(X)))[1][:, ::-1]"
    )
    status, _, err = project.run("check mine.py:pca")
    rows, columns = re.findall(r"(?m)^ +(--read .*)", err)
    assert status == 2 and project.run(f"check mine.py:pca {rows}").status == 1
    assert project.run(f"check mine.py:pca --level core {columns}").status == 0


def test_the_adapter_of_a_message_runs_once_it_is_filled_in(project):
    project.write(
        "mine.py", "import numpy as np\ndef top(C, k):\n    return np.linalg.eigh(C)[1].T[::-1][:k]"
    )
    adapter = textwrap.dedent(project.run("check mine.py:top").err.partition("\n\n")[2])
    adapter = adapter.replace("C=...", "C=len(X) * X.T @ X").replace("...,", "result,").replace("...", "None")
    project.write("adapter.py", adapter)
    assert "pca.stationarity" in project.run("check adapter.py:adapter").out


def test_a_file_alone_names_its_pca(project):
    project.write("mine.py", PLAIN)
    (run,) = project.runs("check mine.py")
    assert run["verdict"] == "pass" and run["outputs"] == {
        "singular_values": "result[1]",
        "scores": "result[0]",
    }


def test_a_pinned_reading_is_not_discovered_again(project):
    project.write("mine.py", PLAIN)
    assert project.run("pin mine.py").status == project.run("check").status == 0
    project.edit(", s[:k]", ", s[:k] ** 2", "mine.py")
    assert project.run("check mine.py --isolated").status == 0 and project.run("check").status == 1


def test_a_stated_output_may_call_the_files_other_functions(project):
    project.write("mine.py", PLAIN)
    wrong = shlex.quote("mean=helper(X).mean(axis=0)")
    assert project.runs(f"check mine.py:pca --read {wrong}")[0]["findings"][0]["output"] == "mean"


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("mean=reslt[0]", "NameError"),
        ("mean=(", "no Python"),
        ("maen=1", "'mean'"),
        ("fit=target(W)", "NameError"),
    ],
)
def test_a_slip_in_a_reading_is_not_the_targets_fault(project, part, words):
    project.write("mine.py", PLAIN)
    status, _, err = project.run(f"check mine.py:pca --read '{part}'")
    assert status == 2 and words in err


def test_the_regression_test_makes_the_calls_of_the_reading():
    (finding,) = subspec.check(programs.takes_rows_for_columns, **SHORT).findings
    assert "subspec" not in finding.regression_test
    names = {}
    exec(finding.regression_test, names)
    with pytest.raises(AssertionError):
        next(value for name, value in names.items() if name.startswith("test_"))()


def test_an_executable_file_is_told_to_use_command(project):
    project.write("pca", "#!/bin/sh\n")
    project.write("pca.py", "")
    os.chmod("pca", 0o755)
    assert "--command ./pca" in project.run("check ./pca").err


@pytest.mark.skipif(importlib.util.find_spec("plotly") is not None, reason="the library must be missing")
def test_a_missing_plotting_library_matters_only_to_a_fit_that_plots(project):
    styled = (
        "import plotly.express as px\nfrom plotly import io\nio.templates['mine'] = px.colors.style('dark')\n"
    )
    project.write("mine.py", styled + PLAIN)
    assert project.run("check mine.py:pca --cases 10").status == 0
    project.edit("    return helper(X) @", "    px.scatter(X)\n    return helper(X) @", "mine.py")
    status, _, err = project.run("check mine.py:pca --cases 10")
    assert status == 2 and "No module named 'plotly'" in err


def test_what_is_ignored_adds_up(project):
    project.write("mine.py", PLAIN.replace("s[:k]", "np.sum(X**3), np.sum(X**5)"))
    options = re.findall(r"--read\s+('[^']*')", project.run("check mine.py:pca --cases 9").out)
    assert len(options) == 2
    assert project.run(f"check mine.py:pca --cases 9 --read {' --read '.join(options)}").status == 0


def test_an_array_that_is_not_judged_is_called_a_copy_only_if_it_is_one():
    class Keeps(pca_classes.InvertsAllComponents):
        def fit(self, X):
            super().fit(X)
            self.backup, self.stretched = self.axes.copy(), 2 * self.axes

    (run,) = subspec.check(Keeps, **SHORT).runs
    assert sorted(run.not_judged) == ["model.backup (a copy of components)", "model.stretched"]
