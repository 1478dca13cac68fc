"""Each mistake is told once, on its own line and at its real size, with the user's data or without."""

import runpy

import numpy as np
import pytest
from exam import FAULTY
from sklearn.decomposition import PCA

import subspec

PROGRAM = """import numpy as np
def pca(X, k):
    Xc = X - X.mean(axis=0)
    C = Xc.T @ Xc / (len(X) - 1)
    values, vectors = np.linalg.eigh(C)
    order = np.argsort(values)[::-1][:k]
    W = vectors[:, order]
    Z = Xc @ W
    return {"components": W.T, "explained_variance": values[order], "scores": Z}
"""
UNCENTRED = "Z = Xc @", "Z = X @"
DATA = np.random.default_rng(1).normal(3, [1, 2, 3, 4], (30, 4))


@pytest.fixture
def findings(tmp_path):
    def of(*changes, **options):
        source = PROGRAM
        for old, new in changes:
            source = source.replace(old, new)
        (tmp_path / "code.py").write_text(source)
        target = runpy.run_path(str(tmp_path / "code.py"))["pca"]
        return subspec.check(target, level="ordinary", cases=40, isolated=True, **options).findings

    return of


def test_a_mistake_that_a_convention_also_names_is_one_finding(findings):
    found = findings(UNCENTRED, ("len(X) - 1", "len(X) + 1"))
    assert sorted(finding.output for finding in found) == ["explained_variance", "scores"]
    assert {finding.case.entry for finding in found} == {"fit"}


def test_a_mistake_behind_another_gets_its_own_line(findings):
    found = findings(UNCENTRED, ("[::-1]", ""), case=DATA)
    assert {finding.output: finding.where[0].line for finding in found} == {"components": 6, "scores": 8}


def test_mirrored_scores_are_not_called_right(findings):
    (finding,) = findings(("Z = Xc", "Z = -Xc"))
    assert finding.where[0].line == 8 and "scores" not in " ".join(finding.still_right)


def test_the_witness_of_an_approximate_solver_shows_its_error(findings):
    steps = (
        "vectors = np.eye(len(C))\n    for _ in range(30):\n        vectors = np.linalg.qr(C @ vectors)[0]"
    )
    solver = f"{steps}\n    values = np.diag(vectors.T @ C @ vectors)"
    flat = np.random.default_rng(1).normal(size=(200, 8))
    (finding,) = findings(("values, vectors = np.linalg.eigh(C)", solver), case=flat)
    assert np.abs(np.subtract(finding.got["components"], finding.right["components"])).max() > 0.005


def test_a_variance_that_cancels_to_zero_is_still_put_down_to_its_formula():
    (finding,) = subspec.check(PCA, case=1e9 + np.arange(10.0)[:, None], isolated=True).findings
    assert finding.mistake == "OnePassCovariance" and "X.T @ X" in finding.where[0].code


def test_data_that_the_ordinary_level_leaves_out_is_said_to_be_so():
    (run,) = subspec.check(PCA, case=DATA.T, level="ordinary", isolated=True).runs
    assert run.verdict == "error" and "Leave out --level ordinary" in run.error


def test_an_lda_that_takes_the_real_parts_of_a_tie_is_one_named_finding():
    findings = subspec.check(FAULTY["ComplexPairsLoseADirection"], isolated=True).findings
    assert [f.mistake for f in findings if "oblique ties" in f.families] == ["TiedDirectionTwice"]
