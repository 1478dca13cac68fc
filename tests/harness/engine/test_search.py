"""Neither the machine's load nor the target's speed changes a verdict. The clock is made up."""

import time
from pathlib import Path

import numpy as np
import pytest
from exam import base

import subspec
from subspec.engine.pace import Pace
from subspec.properties.core.case import Case


@pytest.fixture
def clock(monkeypatch):
    """A list of seconds that count as having passed."""
    passed = []
    for name in ("perf_counter", "monotonic"):
        real = getattr(time, name)
        monkeypatch.setattr(time, name, lambda real=real: real() + sum(passed))
    return passed


def costing(clock, seconds, most_rows=None):
    def pca(X, k):
        clock.append(seconds(*X.shape))
        return {"explained_variance": base.PCA(k).fit(X[:most_rows]).explained_variance_}

    return pca


def test_a_slow_target_is_still_caught_on_many_rows(clock):
    (finding,) = subspec.check(costing(clock, lambda n, d: 0.4, most_rows=5000), cases=100).findings
    assert len(finding.case.X) > 5000


def test_cubic_code_is_never_surprised_and_the_verdict_says_how_far_it_got(clock):
    report = subspec.check(costing(clock, lambda n, d: (n / 500) ** 3), cases=100)
    assert report.passed and 1 < max(clock) < 30
    assert "only up to" in str(report).splitlines()[0]


def test_a_pinned_size_is_tried_however_slow_the_machine(clock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("subspec.toml").write_text(
        '[[targets]]\nname = "mine"\ntarget = "m:f"\nsizes = {"many rows" = [12000, 5]}'
    )
    assert not subspec.check(costing(clock, lambda n, d: 20, most_rows=5000), name="mine", cases=100).passed


def test_start_up_takes_nothing_from_the_budget(clock):
    def slow_start(X, k):
        clock[:] = [100]
        return {"explained_variance": base.PCA(k).fit(X).explained_variance_ * (2 if len(X) == 2 else 1)}

    assert subspec.check(slow_start, budget=60, cases=100).exit_status == 1


def test_a_time_out_on_the_users_data_is_no_finding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("slow.py").write_text(
        "import time\ndef pca(X, k):\n    time.sleep(60 * (len(X) > 99))\n"
        "    import numpy\n    return {'singular_values': numpy.linalg.svd(X - X.mean(0))[1][:k]}"
    )
    report = subspec.check("slow.py:pca", case=np.random.default_rng(0).normal(size=(200, 2)), timeout=2)
    assert report.exit_status == 2 and not report.findings and "Raise --timeout" in str(report)


def test_every_component_of_large_data_is_judged():
    def tail_wrong(X, k):
        components = base.PCA(k).fit(X).components_
        return {"components": components[[*range(k - 2), -1, -2]] if len(X) > 1e5 else components}

    X = np.random.default_rng(0).normal(size=(420_000, 10)) * np.arange(1, 11)
    assert subspec.check(base.PCA, case=X).passed
    assert subspec.check(tail_wrong, case=X).findings[0].output == "components"


def test_ids_in_the_millions_are_not_sent_to_code_that_refuses_labels():
    class Watched(base.LDA):
        def fit(self, X, y):
            largest.append(y.max() if y.dtype.kind in "iuf" else 0)
            return super().fit(X, y)

    for declare, is_sent in ({}, True), ({"refuses": "labels"}, False):
        largest = []
        subspec.check(Watched, declare=declare, level="core", cases=300)
        assert (max(largest) > 1e6) == is_sent


def test_a_short_timing_from_afar_does_not_send_cubic_code_past_the_time_out():
    def rows(n):
        return Case(np.zeros((n, 3)), 1)

    pace = Pace(0.002)
    pace.note(rows(150), 0.0001)
    pace.note(rows(1300), 2.0)
    assert pace.might_outlast(rows(3000), 30) and not pace.might_outlast(rows(1800), 30)


def test_a_slow_target_that_reaches_the_top_gets_the_report_of_a_fast_one(clock):
    def report(seconds):
        clock.clear()
        return subspec.check(costing(clock, lambda n, d: seconds), cases=100).to_json(), len(clock)

    (fast, few_fits), (slow, more_fits) = report(0), report(0.4)
    assert slow == fast and more_fits > few_fits
