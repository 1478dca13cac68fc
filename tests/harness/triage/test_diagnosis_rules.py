"""Each rule of diagnosis is the first to answer for some fault."""

import numpy as np
import pytest
from exam import FAULTY, base

import subspec
from subspec import reference
from subspec.triage.diagnosis import rules


def spoilt(name, spoil):
    def function(X, k):
        return {
            "components": (model := base.PCA(k).fit(X)).components_,
            name: spoil(getattr(model, f"{name}_")),
        }

    return function


def tall_only(X, k):
    if len(X) < X.shape[1]:
        raise subspec.Refused("wide")
    return {"components": base.PCA(k).fit(X).components_}


class GeneralSolver(base.PCA):
    def axes(self, Y):
        values, vectors = np.linalg.eig(Y.T @ Y)
        order = np.argsort(-values.real)
        return np.maximum(values.real[order], 0), vectors.T[order]


class Ridge(base.PCA):
    def axes(self, Y):
        scatter, axes = super().axes(Y)
        return scatter + 1e-3 * (len(Y) - 1), axes


class OnePass(base.PCA):
    def fit(self, X):
        X = self.read(X)
        self.mean_ = X.mean(axis=0)
        self.keep(
            len(X), *base.descending(*np.linalg.eigh(X.T @ X - len(X) * np.outer(self.mean_, self.mean_)))
        )
        return self


def in_columns(X, k):
    return {"components": base.PCA(k).fit(X.T).components_}


def scaled_by_a_guarded_range(X, k):
    return {"components": base.PCA(k).fit(X / (np.ptp(X, axis=0) + 1e-7)).components_}


def smallest_first(X, y, k):
    Sw, Sb = reference.within_scatter(X, y), reference.between_scatter(X, y)
    values, vectors = np.linalg.eig(np.linalg.solve(Sw, Sb))
    return {"scalings": vectors.real[:, np.argsort(values.real)[:k]]}


EXAMPLES = {
    rules.bad_behaviour: (FAULTY["TransformCentresInput"], {}, "writes into its input"),
    rules.one_mean_for_all: (spoilt("mean", lambda mean: mean.mean()), {}, "that of all entries"),
    rules.wrong_axis: (
        in_columns,
        {"read": {"fit": "target(X, k)", "components": "result['components']"}},
        "wrong axis",
    ),
    rules.complex_numbers: (spoilt("mean", lambda mean: mean + 1e-16j), {}, "imaginary parts"),
    rules.clipped: (spoilt("explained_variance", lambda values: values.clip(0, 3)), {}, "clipped"),
    rules.clipped_unevenly: (spoilt("explained_variance", lambda v: v.clip(3, None)), {}, "below at 3"),
    rules.mistake_of_this_form: (smallest_first, {"level": "ordinary", "cases": 20}, "smallest"),
    rules.wrong_shape: (FAULTY["ComponentsAreColumns"], {}, "is transposed"),
    rules.stored_coarsely: (
        spoilt("mean", lambda mean: mean.astype("float32")),
        {"declare": {"precision": "float64"}},
        "is float32, but",
    ),
    rules.beyond_declared_tolerance: (
        FAULTY["PowerIterationStopsEarly"],
        {"declare": {"tolerance": 1e-16}},
        "eigenvalues within",
    ),
    rules.recognised_mistake: (GeneralSolver, {"cases": None}, "eigh"),
    rules.against_declared_convention: (base.PCA, {"declare": {"divisor": "n"}}, "divisor=n is declared"),
    rules.exact_mistake: (
        spoilt("explained_variance_ratio", lambda ratios: ratios / ratios.sum()),
        {},
        "total",
    ),
    rules.other_convention: (reference.PCA, {"settings": {"scaling": "range"}}, "follows scaling=range"),
    rules.fitted_mistake: (Ridge, {}, "0.001"),
    rules.altered_digits: (spoilt("mean", lambda mean: mean.round(4)), {}, "rounded to 4 decimals"),
    rules.lost_precision: (OnePass, {"cases": 150}, "cancels"),
    rules.unconverged: (FAULTY["PowerIterationStopsEarly"], {}, "eigenvalues within"),
    rules.nearly_other_convention: (
        scaled_by_a_guarded_range,
        {"level": "ordinary"},
        "scaling=range, to within",
    ),
    rules.rearranged: (
        spoilt("components", lambda V: V * np.arange(2, len(V) + 2)[:, None]),
        {},
        "wrong lengths",
    ),
    rules.undeclared_refusal: (tall_only, {}, "kind 'wide'"),
}


@pytest.mark.parametrize("rule", rules.RULES, ids=lambda rule: rule.__name__)
def test_the_rule_gives_the_diagnosis(rule, monkeypatch):
    target, options, words = EXAMPLES[rule]
    given = []

    def watched(facts):
        given.append(found := rule(facts))
        return found

    monkeypatch.setattr(rules, "RULES", [watched if each is rule else each for each in rules.RULES])
    findings = subspec.check(target, isolated=True, **{"cases": 80, **options}).findings
    assert any(words in found.text for found in given if found), [finding.diagnosis for finding in findings]
    assert any(words in (finding.diagnosis or "") for finding in findings)
