"""What the further outputs and the two-class conventions promise, beyond the exam's verdicts."""

import numpy as np
import pytest
from exam import CORRECT, base
from exam.tables import lda_table, pca_table, picked
from support.running import probed, searched

import subspec
from subspec.data.stored_cases import restored, saved
from subspec.properties import pca
from subspec.properties.core.history import PLAIN


def run_of(target, **options):
    return subspec.check(target, isolated=True, **{"cases": 45, **options}).runs[0]


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("whole_pca_table", {"divisor": "n-1", "covariance-divisor": "n"}),
        (
            "whole_lda_table",
            {"within-divisor": "n-c", "between-divisor": "c-1", "eigenvalues": "of-matrices"},
        ),
        ("two_class_fisher", {"within-divisor": "1", "between-divisor": "mean-gap", "centred": "no"}),
    ],
)
def test_divisors_are_detected(name, held):
    assert held.items() <= run_of(CORRECT[name]).conventions.items()


@pytest.mark.parametrize(
    "target",
    [
        lambda X, k, new: picked(pca_table(X, k, new), "mean", "covariance"),
        lambda X, y, k, new: picked(lda_table(X, y, k, new), "mean", "within_scatter", "between_scatter"),
    ],
)
def test_matrices_alone_make_no_pass(target):
    run = run_of(target)
    assert run.verdict == "error" and "nothing was judged" in run.error


def test_half_precision_fails_once_a_precision_is_pinned():
    assert run_of(CORRECT["pca_stored_in_float16"], declare={"precision": "float64"}).verdict == "fail"


class TwoClasses(base.LDA):
    def fit(self, X, y):
        if len(np.unique(y)) != 2:
            raise ValueError("two classes only")
        return super().fit(X, y)

    def transform(self, X):
        return self.read(X) @ self.scalings_


def test_no_third_class_is_sent_even_while_shrinking():
    counts = set()

    class Stale(TwoClasses):
        def fit(self, X, y):
            counts.add(len(np.unique(y)))
            return self if hasattr(self, "means_") else super().fit(X, y)

    run = run_of(Stale, cases=150, declare={"classes": "two"})
    assert (run.verdict, counts) == ("fail", {2})
    assert {"labels", "lopsided", "many rows", "many columns"} <= run.families.keys()


@pytest.mark.parametrize("declare", [{}, {"refuses": "many-classes"}])
def test_a_two_class_lda_is_probed_on_two_classes(declare):
    run = run_of(TwoClasses, declare=declare)
    assert (run.verdict, run.conventions["centred"]) == ("pass", "no")


@pytest.mark.parametrize(("noise", "passes"), [(1.0, True), (2.0, False)])
def test_the_noise_is_the_mean_of_the_other_variances(noise, passes):
    half = np.diag([1.0, 2, 4])
    case = pca.METHOD.case_from(np.vstack([half, -half]), k=1)
    assert pca.judge(case, {"noise_variance": noise}).passes("noise_variance") == passes


def test_whitening_must_not_explode():
    X = np.array([[1, 1], [-1, -1], [1, 1 + 2.0**-30], [-1, -1 - 2.0**-30]])
    case, scores = pca.METHOD.case_from(X, k=2), base.WhitenedPCA(2).fit_transform(X)
    for factor, clauses in (1, []), (1e6, ["pca.whitening-bounded"]), (np.nan, ["pca.whitening-bounded"]):
        trial = pca.judge(case, {"scores": scores * [1, factor]}, {"scores": "whitened"})
        assert [failure.clause for failure in trial.failures] == clauses


@pytest.mark.parametrize("episode", PLAIN.values())
def test_a_call_sequence_is_stored_with_its_case(episode):
    case = pca.METHOD.probes()[0].with_episode(episode())
    assert restored(saved(case), pca.METHOD).episode(episode)


def test_a_crude_solver_for_large_square_data_is_reached():
    class Crude(base.PCA):
        def axes(self, Y):
            return super().axes(Y.astype(np.float32).astype(float) if min(Y.shape) >= 200 else Y)

    assert any(trial.failures for trial in searched(probed(Crude).runner, cases=100))


def test_the_last_probability_may_be_what_the_others_leave():
    class Remainder(base.Classifier):
        def predict_proba(self, X):
            others = super().predict_proba(X)[:, :-1]
            return np.c_[others, 1 - others.sum(axis=1)]

    assert run_of(Remainder, cases=150).verdict == "pass"


@pytest.mark.parametrize(("X", "k"), [([[0, 0], [0, 1], [0, 3]], 1), ([[0, 0], [1, 1]], 2)])
def test_what_divides_by_a_zero_variance_need_not_be_finite(X, k):
    X = np.array(X, float)
    model = base.PCA(k).fit(X)
    scores = model.transform(X) * (model.explained_variance_ > 1e-12)
    with np.errstate(all="ignore"):
        outputs = {
            "components": model.components_,
            "correlations": np.corrcoef(X.T, scores.T)[:2, 2:],
            "t_squared": (scores**2 / scores.var(axis=0, ddof=1)).sum(axis=1),
        }
    assert not all(np.isfinite(value).all() for value in outputs.values())
    assert not pca.METHOD.judge(pca.METHOD.case_from(X, k=k), outputs).failures


def test_frames_are_tried_on_code_that_reads_columns_without_loading_pandas(project):
    sorting = "X = np.asarray(X.sort_index(axis=1) if hasattr(X, 'columns') else X, float)"
    project.edit("X = np.asarray(X, float)", sorting)
    status, out, _ = project.run("check mypca:PCA --level core --cases 99")
    assert status == 1 and "model.frames" in out


def test_integer_input_makes_no_second_finding_of_an_absolute_epsilon():
    def guarded(X, k):
        return {"explained_variance": base.PCA(k).fit(X).explained_variance_ + 1e-9}

    assert len(run_of(guarded, cases=150).findings) == 1


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_right_answer_for_a_constant_column_warns_of_nothing():
    case = pca.METHOD.case_from(np.array([[1.0, 5], [2, 5], [3, 5]]), k=2)
    right = pca.judge(case, {}).comparison.expected()
    assert right["standard_deviations"] == pytest.approx([1, 0])
