"""Once a target is pinned and its known failures are recorded, no regression passes."""

import math
from pathlib import Path

import numpy as np
import pytest
from exam import FAULTY, base

import subspec
from subspec.errors import UsageError
from subspec.project import baseline, baseline_writer
from subspec.project.config import BASELINE
from subspec.properties import pca
from subspec.properties.core.case import Case

KEEP = "self.explained_variance_ = s[: self.n_components] ** 2 / (len(X) - self.ddof)"
FIT = "X = np.asarray(X, float)"
TRANSFORM = "    def transform(self, X):\n"
PROPERTY = "    @property\n    def singular_values_(self):\n        return self.singluar\n\n"
PARTIAL_FIT = "    def partial_fit(self, X):\n        raise KeyError('mean')\n\n"
REFUSAL = "if abs(X).max() > 1e4 * X.std(0).max(): raise type('Refused', (Exception,), {})\n        "
REGRESSIONS = {
    "renamed": (KEEP, KEEP.replace("explained_variance_", "spread_"), "explained_variance"),
    "none": (KEEP, "self.explained_variance_ = None", "explained_variance"),
    "unimplemented": (TRANSFORM, f"{TRANSFORM}        raise NotImplementedError\n", "scores"),
    "float32": ("= Vt[: self.n_components]", "= Vt[: self.n_components].astype('f4')", "float32"),
    "refusing": (FIT, REFUSAL + FIT, "when it was pinned"),
}


@pytest.mark.parametrize(("old", "new", "words"), REGRESSIONS.values(), ids=REGRESSIONS)
def test_a_pinned_target_must_keep_its_whole_profile(project, old, new, words):
    assert project.run("pin mypca:PCA").status == project.run("check").status == 0
    project.edit(old, new)
    status, out, err = project.run("check")
    assert status != 0 and words in " ".join((out + err).split())


@pytest.mark.parametrize(("added", "words"), [(PROPERTY, "singluar"), (PARTIAL_FIT, "KeyError")])
def test_a_broken_member_fails_even_unpinned(project, added, words):
    project.edit(TRANSFORM, added + TRANSFORM)
    status, out, _ = project.run("check mypca:PCA")
    assert status == 1 and words in out


def test_one_float32_output_loosens_no_other():
    def stored(X, k, error):
        model = base.PCA(k).fit(X)
        variances = model.explained_variance_ * (1 + error)
        return {"components": model.components_.astype("f4"), "explained_variance": variances}

    assert subspec.check(stored, settings={"error": 0}, level="core", cases=60).passed
    (finding,) = subspec.check(stored, settings={"error": 1e-9}, level="core", cases=60).findings
    assert finding.output == "explained_variance"


def test_labels_in_float32_loosen_no_output():
    class SingleLabels(FAULTY["DiscriminantRatiosAreSlightlyOff"]):
        def encode(self, y):
            return super().encode(y.astype("f4") if y.dtype.kind == "i" else y)

    (finding,) = subspec.check(SingleLabels, level="ordinary", cases=20).findings
    assert finding.output == "explained_variance_ratio"


def test_refusing_every_robust_case_is_no_pass(project):
    def choosy(X, k):
        if pca.METHOD.hazards(Case(X, k)) or X.dtype == "float32":
            raise subspec.Refused("hard")
        return {"explained_variance": base.PCA(k).fit(X).explained_variance_}

    report = subspec.check(choosy)
    assert report.exit_status == 2 and "every robust case was refused" in str(report)


class Adjustable(base.PCA):
    """Wrong in whichever way a test sets."""

    change = None

    def amend(self, X):
        type(self).change(self, X)


def is_far(X):
    return np.abs(X.mean(axis=0)).max() > 1e4 * np.ptp(X.astype(float), axis=0).max()


def off_by(error, when=is_far, output="explained_variance_"):
    def change(model, X):
        if when(X):
            setattr(model, output, getattr(model, output) * (1 + error))

    return change


def raising(kind, when):
    def change(model, X):
        if when(X):
            raise kind("no")

    return change


def both(*changes):
    return lambda model, X: [change(model, X) for change in changes]


def always(X):
    return True


def one_column(X):
    return X.shape[1] == 1


WORSE = {
    "to NaN": (off_by(0.1), off_by(math.nan)),
    "to zero components": (off_by(0.1), both(off_by(0.1), off_by(-1, output="components_"))),
    "grown": (off_by(1e-9, always), off_by(1, always)),
    "grown a little everywhere": (off_by(1e-3, always), off_by(5e-2, always)),
    "grown to NaN": (off_by(1e-9, always), off_by(math.nan, always)),
    "another output": (off_by(1e-9, always), both(off_by(1e-9, always), off_by(1, always, "components_"))),
    "another exception": (
        raising(IndexError, one_column),
        both(raising(IndexError, one_column), raising(KeyError, lambda X: len(X) > 3 * X.shape[1])),
    ),
}


@pytest.mark.parametrize(("known", "worse"), WORSE.values(), ids=WORSE)
def test_a_baseline_excuses_no_more_than_it_recorded(project, monkeypatch, known, worse):
    monkeypatch.setattr(Adjustable, "change", known)
    assert subspec.check(Adjustable, update_baseline=True).passed
    assert subspec.check(Adjustable, seed=1).passed
    monkeypatch.setattr(Adjustable, "change", worse)
    assert any(not finding.known for finding in subspec.check(Adjustable).findings)


@pytest.mark.parametrize(
    "options", [{"budget": 600}, {"level": "core"}, {"seed": 1}, {"cases": 140}], ids=str
)
def test_a_slight_known_error_excuses_no_gross_one_on_other_cases(project, monkeypatch, options):
    project.write("subspec.toml", "cases = 120\n")
    slight = off_by(1e-9, always)
    monkeypatch.setattr(Adjustable, "change", slight)
    subspec.check(Adjustable, update_baseline=True)
    assert subspec.check(Adjustable, **options).passed
    for error in 1, math.nan:
        monkeypatch.setattr(Adjustable, "change", both(slight, off_by(error, lambda X: X.shape[1] == 4)))
        assert not subspec.check(Adjustable, **options).passed


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("ClipsOutliers", 18),  # Its witness is found under a wide tolerance.
        ("ShrinkageIsReversed", 19),  # Its conventions are in doubt.
        ("InverseIsSlightlyOff", 5),  # It shows in a later output where its own is not asked for.
        ("ScoresAfterPcaAreShifted", 10),  # It shows on data that is all but centred.
        ("TinyVariancesAreZeroed", 12),  # It shows at unit scale too, by chance.
    ],
)
def test_unchanged_code_stays_green_with_its_baseline(project, name, seed):
    assert subspec.check(FAULTY[name], update_baseline=True).passed
    assert subspec.check(FAULTY[name], seed=seed).passed


def test_a_gross_known_error_may_grow_with_the_scale_of_other_cases(project):
    project.write("subspec.toml", "cases = 620\n")
    assert subspec.check(FAULTY["WideLeavesLengths"], update_baseline=True).passed
    assert subspec.check(FAULTY["WideLeavesLengths"], seed=13).passed


def test_an_entry_whose_witness_now_raises_is_not_fixed_and_keeps_its_reason(project, monkeypatch):
    monkeypatch.setattr(Adjustable, "change", off_by(0.1))
    subspec.check(Adjustable, update_baseline=True)
    project.edit('reason = ""', 'reason = "Rare."', BASELINE)
    monkeypatch.setattr(Adjustable, "change", raising(ValueError, is_far))
    report = subspec.check(Adjustable)
    assert not report.runs[0].fixed and not report.passed
    subspec.check(Adjustable, update_baseline=True)
    assert "Rare." in [record.reason for record in baseline.read(project.root / BASELINE)]


def test_known_failures_that_leave_nothing_to_judge_are_no_pass(project, monkeypatch):
    monkeypatch.setattr(Adjustable, "change", raising(NameError, always))
    assert subspec.check(Adjustable, update_baseline=True).exit_status == 2


def test_exceptions_of_two_kinds_are_two_findings(project, monkeypatch):
    monkeypatch.setattr(Adjustable, "change", WORSE["another exception"][1])
    notes = [finding.note.partition(":")[0] for finding in subspec.check(Adjustable).findings]
    assert sorted(note.split()[-1] for note in notes) == ["IndexError", "KeyError"]


def test_a_target_that_takes_a_covariance_is_not_accused(project):
    def top(X, k):
        return {"explained_variance": np.linalg.eigvalsh(X)[::-1][:k]}

    with pytest.raises(UsageError, match="covariance"):
        subspec.check(top)


def test_a_known_crash_hides_no_new_fault(project):
    crash = "if len(X) < X.shape[1]: import os; os._exit(3)\n        "
    project.edit(FIT, crash + FIT)
    project.edit("1e-12, False", "0, False")
    assert project.run("check mypca:FastPCA --cases 300 --update-baseline").status == 0
    project.edit("0, False", "0, True")
    (run,) = project.runs("check mypca:FastPCA --cases 300")
    assert run["cases"] > 150 and [finding["known"] for finding in run["findings"]] == [False, True]


def test_an_edit_saved_while_pin_runs_survives(project):
    project.write("subspec.toml", "seed = 1\n")
    project.edit("import numpy as np", "import numpy as np\nprint('# Mine.', file=open('subspec.toml', 'a'))")
    assert project.run("pin mypca:PCA").status == 0
    assert "# Mine." in project.read("subspec.toml") and "mypca:PCA" in project.read("subspec.toml")


def test_two_updates_at_once_record_a_finding_once(project):
    assert subspec.check(project.module.FastPCA, update_baseline=True).passed
    path, before = project.root / BASELINE, project.read(BASELINE)
    baseline_writer.update(path, [], baseline.read(path))
    assert project.read(BASELINE) == before


FIRST_RELEASE_ENTRY = """format = 1

[[known]]
target = "mypca:PCA"
method = "pca"
level = "core"
clauses = ["model.shape"]
signatures = [{ output = "new_scores", cures = ["one-new-row"] }]
families = ["one new row"]
case = { X = [[1.0], [0.0]], k = 1, new = [[0.0]], dtype = "float64", family = "one new row" }
"""


def test_an_old_entry_is_fixed_only_once_its_fault_is_gone(project):
    project.write(BASELINE, FIRST_RELEASE_ENTRY)
    assert "FIXED" in project.run("check mypca:PCA").out
    # Its witness has one component, which may now come as a vector.
    project.edit(TRANSFORM, f"{TRANSFORM}        X = X[0] if len(X) == 1 else X\n")
    status, out, _ = project.run("check mypca:PCA --cases 99")
    assert status == 0 and "KNOWN" in out


@pytest.mark.parametrize("seed", [0, 2, 10])
def test_a_known_cache_that_outlives_its_instance_stays_one_known_failure(tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(base.__file__).parents[1]))
    target = "exam.faulty_pca_behaviour:InstancesShareCache"
    subspec.check(target, update_baseline=True)
    report = subspec.check(target, seed=seed)
    assert report.passed and len(report.runs[0].findings) == 1
