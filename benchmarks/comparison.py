"""Faults caught and false alarms on the exam, beside a conventional suite and scikit-learn's check_estimator.

python benchmarks/comparison.py [STEP]

With a step of 3, it takes every third class. The peers take only classes, so functions are left out.
"""

import inspect
import statistics
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from candidates import CORRECT, FAULTY, quietly
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import check_is_fitted, validate_data
from timing import timed

import subspec

CLASSES = {name: value for name, value in (CORRECT | FAULTY).items() if inspect.isclass(value)}
HERE = Path(__file__).parent


class Dressed(BaseEstimator):
    """Supplies scikit-learn's interface, so that check_estimator judges the numbers alone."""

    def __init__(self, name=None, n_components=1):
        self.name, self.n_components = name, n_components

    def fit(self, X, y=None):
        supervised = self.__sklearn_tags__().target_tags.required
        data = validate_data(self, X, y, ensure_min_samples=2) if supervised else [self._checked(X, True)]
        self.model_ = CLASSES[self.name](self.n_components)
        self.model_.fit(*data)
        return self

    def _checked(self, X, reset=False):
        if not reset:
            check_is_fitted(self)
        return validate_data(self, X, reset=reset, ensure_min_samples=1 + reset)


class DressedPca(TransformerMixin, Dressed):
    def transform(self, X):
        X = self._checked(X)
        return np.asarray(self.model_.transform(X))


class DressedLda(DressedPca):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def failed_checks(name, method):
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator({"pca": DressedPca, "lda": DressedLda}[method](name), on_fail=None)
    return {result["check_name"] for result in results if result["status"] == "failed"}


def suite_fails(name):
    argv = [sys.executable, "-m", "pytest", "-xq", "-p", "no:cacheprovider", "--hypothesis-seed=0"]
    with tempfile.TemporaryDirectory() as folder:
        target, tests = f"{CLASSES[name].__module__}:{name}", str(HERE.parent / "tests")
        return (
            timed([*argv, HERE / "conventional_suite.py"], folder, TARGET=target, PYTHONPATH=tests).status
            != 0
        )


def verdicts(name):
    with quietly():
        (run,) = subspec.check(CLASSES[name], isolated=True).runs
        plain = {"pca": "SvdPCA", "lda": "QrLDA"}[run.method]
        # What a plain right implementation fails too is about the interface.
        checks = failed_checks(name, run.method) - failed_checks(plain, run.method)
    return run.findings, suite_fails(name), checks


def main(step=1):
    names = list(CLASSES)[::step]
    with ProcessPoolExecutor() as pool:
        results = dict(zip(names, pool.map(verdicts, names), strict=True))
    faulty, correct = ([results[name] for name in group if name in results] for group in (FAULTY, CORRECT))
    print(f"| Judge | Caught, of {len(faulty)} | Accused, of {len(correct)} |\n|---|--:|--:|")
    for place, judge in enumerate(["subspec", "The conventional suite", "`check_estimator`"]):
        caught, accused = (sum(bool(result[place]) for result in group) for group in (faulty, correct))
        print(f"| {judge} | {caught} | {accused} |")
    found = [findings for findings, *_ in faulty if findings]
    print(f"median witness: {statistics.median(np.size(findings[0].case.X) for findings in found)} numbers")
    print(f"with a diagnosis: {sum(bool(findings[0].diagnosis) for findings in found)}")
    print(f"with one finding: {sum(len(findings) == 1 for findings in found)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
