"""Each line of a finding is true of the code, also where two faults or chance could mislead it."""

import runpy

import numpy as np
import pytest
from exam import base
from scipy.linalg import eigh

import subspec


def check(target, cases=60, **options):
    return subspec.check(target, cases=cases, isolated=True, **options)


def pca_with(prepare=lambda A: A, variances=lambda v: v, scores=lambda Z, X, W: Z, order=slice(None)):
    def pca(X, k):
        X = np.asarray(X, float)
        A = prepare(X - X.mean(axis=0))
        _, s, V = np.linalg.svd(A, full_matrices=False)
        W, v = V[:k][order], s[:k][order] ** 2 / (len(X) - 1)
        return {"components": W, "explained_variance": variances(v), "scores": scores(A @ W.T, X, W)}

    return pca


def lda_with(regularised):
    def lda(X, y, k):
        A = X - X.mean(axis=0, dtype=float)
        labels, index = np.unique(y, return_inverse=True)
        means = np.array([A[y == label].mean(axis=0) for label in labels])[index]
        Sw = regularised((A - means).T @ (A - means), len(X) - len(labels))
        return {"scalings": eigh(means.T @ means, Sw)[1][:, ::-1][:, :k]}

    return lda


def standardised(A):
    return A / np.where(A.std(axis=0) > 0, A.std(axis=0, ddof=1), 1)


@pytest.mark.parametrize("factor", [2, 100])
@pytest.mark.parametrize("ddof", [0, 1])
def test_a_factor_is_named_though_it_hides_the_divisor(factor, ddof):
    def pca(X, k):
        model, n = base.PCA(k).fit(X), len(X)
        variances = model.explained_variance_ * (n - 1) / (n - ddof)
        return {"components": model.components_, "explained_variance": factor * variances}

    (finding,) = check(pca, cases=200).findings
    assert finding.mistake == f"factor {factor}"
    assert finding.worst.error == pytest.approx(factor - 1)


@pytest.mark.parametrize(
    ("regularised", "declare"),
    [
        (lambda Sw, freedom: Sw / freedom + 0.3 * np.eye(len(Sw)), {"ridge": 0.3}),
        (lambda Sw, freedom: Sw + 20 * np.eye(len(Sw)), {"ridge": 20}),
        (lambda Sw, freedom: 0.75 * Sw + 0.25 * np.diag(np.diag(Sw)), {"shrinkage": 0.25}),
        (lambda Sw, freedom: 0.2 * Sw + 0.8 * np.trace(Sw) / len(Sw) * np.eye(len(Sw)), {"shrinkage": 0.8}),
    ],
)
def test_a_large_regulariser_is_measured(regularised, declare):
    (finding,) = check(lda_with(regularised), level="core").findings
    assert finding.declare == declare


@pytest.mark.parametrize("seed", range(4))
def test_random_signs_are_put_down_to_chance(seed):
    rng = np.random.default_rng(seed)

    class RandomSigns(base.PCA):
        def fit(self, X):
            super().fit(X)
            self.components_ = self.components_ * rng.choice([-1, 1], (len(self.components_), 1))
            return self

    (finding,) = check(RandomSigns, cases=200, level="core", declare={"repeatable": "yes"}).findings
    assert (finding.clauses[0], finding.signatures[0].cures) == ("model.repeatable", ["second-fit"])
    assert finding.note.startswith("two fits") and finding.reproducible and not finding.where


def test_what_a_convention_explains_is_no_second_finding():
    findings = check(pca_with(prepare=standardised), cases=620).findings
    assert [finding.mistake for finding in findings] == ["scaling=standard"]


ONE_LINERS = """
import numpy as np
def pca(X, k):
    A = X - X.mean(axis=0); V = np.linalg.svd(A, full_matrices=False)[2]
    W = V[:k]; Z = A @ W.T
    if FAULT == "reversed": W = W[::-1]; Z = Z[:, ::-1]
    if FAULT == "tripled": Z = Z * 3
    if FAULT == "in place": Z *= 3
    if FAULT == "clipped": Z = np.minimum(Z, 1)
    if FAULT == "none": Z = -Z; W = 2 * W
    return {"components": W, "scores": Z}
"""


@pytest.mark.parametrize("fault", ["reversed", "tripled", "in place", "clipped"])
def test_an_assignment_that_never_ran_is_not_named(tmp_path, fault):
    path = tmp_path / "code.py"
    path.write_text(ONE_LINERS)
    pca = runpy.run_path(str(path), {"FAULT": fault})["pca"]
    first, *others = check(pca, level="ordinary", cases=16).findings[0].where
    assert fault in first.code and not any("FAULT" in place.code for place in others)


@pytest.mark.parametrize("slip", [lambda model: model.component_, lambda model: len(3)])
def test_a_slip_is_not_counted_as_a_refusal(slip):
    class Slips(base.PCA):
        def inverse_transform(self, Z):
            return slip(self)

    report = check(Slips, cases=200)
    assert report.verdict == "fail" and not report.runs[0].refused


def test_an_attribute_that_is_none_did_not_raise():
    class Forgets(base.PCA):
        def fit(self, X):
            super().fit(X)
            if np.shape(X)[1] > len(X):
                self.explained_variance_ = None
            return self

    report = check(Forgets)
    assert "explained_variance_ is None" in str(report) and "NotImplementedError" not in str(report)


def test_the_first_line_says_how_bad_it_is_without_ordinary_data():
    X = np.random.default_rng(0).standard_normal((9, 1))
    pca = pca_with(scores=lambda Z, X, W: Z if X.shape[1] > 1 else 3 * Z)
    assert "failing at an edge, and not judged on ordinary data" in str(check(pca, case=X)).splitlines()[0]


def test_the_worst_error_is_not_that_of_another_fault():
    pca = pca_with(order=slice(None, None, -1), scores=lambda Z, X, W: X @ W.T)
    (reversal,) = (finding for finding in check(pca, cases=200).findings if finding.output == "components")
    assert reversal.worst.output == "components"


def test_a_factor_is_named_beside_a_reversal():
    report = check(pca_with(order=slice(None, None, -1), scores=lambda Z, X, W: 3 * Z))
    assert "reverse order. Besides, scores has 3 times the right size" in report.findings[0].diagnosis


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (None, 2.5, "from above at 2.5."),
        (-1, None, "from below at -1."),
        (-1, 2, "at -1 and from above at 2."),
    ],
)
def test_an_uneven_clip_is_named(low, high, words):
    (finding,) = check(pca_with(scores=lambda Z, X, W: np.clip(Z, low, high))).findings
    assert words in finding.diagnosis


@pytest.mark.parametrize("is_random", [False, True])
def test_only_an_error_that_repeats_is_put_down_to_float32(is_random):
    rng = np.random.default_rng(0)

    def pca(X, k):
        C = np.atleast_2d(np.cov(X.T))
        C = C * (1 + 1e-7 * rng.standard_normal(C.shape)) if is_random else C.astype(np.float32).astype(float)
        return {"components": eigh(C)[1].T[::-1][:k]}

    causes = [finding.diagnosis or "" for finding in check(pca, level="ordinary").findings]
    assert causes and any("rounds to float32" in cause for cause in causes) != is_random
