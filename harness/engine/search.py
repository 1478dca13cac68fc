"""Which cases a run tries, in which order, and when it stops."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from subspec.engine.counts import Counts
from subspec.engine.known_crashes import KnownCrashes
from subspec.engine.pace import Pace
from subspec.engine.runner import Runner
from subspec.engine.short_plan import short_recipes
from subspec.formats.text import shape_text
from subspec.options import Options
from subspec.properties.core.case import Case
from subspec.properties.core.families import Builder, Recipe, fixed_recipes, random_recipes, weight_of
from subspec.properties.core.method import Trial
from subspec.properties.core.ordinary import is_ordinary, looks_ordinary
from subspec.properties.core.precision import Precision
from subspec.properties.core.traits import data_hazards, has_huge_labels
from subspec.report import Known

OUT_OF_TIME = "out of time"
FIXED_SHARE = 0.85
"""Of the cases, these go round the families in turn. The rest are drawn from the seed."""
TIME_SHARE = 0.6
"""Of a budget, once something has failed. The rest is kept for shrinking."""
CRASH_SHARE = 0.4
"""Of the time-outs and crashes that a run sits through. The rest is kept for shrinking."""
LEAST_FOR_LADDERS = 100
"""The ladders of size cost as much as this many small cases, and more."""
SIZE_SPREAD = 1.25
"""How much a step of a ladder varies in size from seed to seed."""
SLOW_START = 0.1
"""Seconds. A slower spare must start early, to be ready when the first witness has been shrunk."""


class Search:
    """Runs cases, and counts what comes of them."""

    def __init__(
        self,
        runner: Runner,
        options: Options,
        known: Sequence[Known] = (),
        pinned_sizes: Mapping[str, Sequence[int]] | None = None,
        progress: Callable[[str], None] = lambda text: None,
    ):
        self.runner, self.method, self.options, self._progress = runner, runner.method, options, progress
        self.counts = Counts(runner)
        self.not_reached: dict[str, str] = {}
        """Why, by family."""
        self.sizes: dict[str, tuple[int, int]] = {}
        """The largest shape that was answered in each ladder."""
        self.stopped_short: list[str] = []
        """The ladders that ended before their top."""
        self.unjudged: list[str] = []
        """Why a pass would promise too much, each with what to do about it."""
        self._pinned_sizes, self.precision = pinned_sizes or {}, Precision.held(runner.conventions)
        self._pace, self._crashes = Pace(runner.profile.call_seconds or 0), KnownCrashes(self.method, known)
        for case in self.method.probes() if runner.profile.call_seconds else ():
            self._pace.note(case, runner.profile.call_seconds or 0)
        now = time.monotonic()
        # A known failure is not shrunk, and must not shorten the search for new ones.
        self._end_once_failing = runner.deadline if known else now + (runner.deadline - now) * TIME_SHARE
        self._fatal: set[str] = set()
        self._asked: set[str] = set()

    def count(self, trials: Iterable[Trial]) -> None:
        """Counts the trials. A time-out is judged last, when most is known of the target's pace."""
        timed_out = []
        for trial in trials:
            if self.runner.level == "ordinary" and not is_ordinary(trial.comparison):
                continue
            if _timed_out(trial):
                timed_out.append(trial)
                continue
            self.counts.add(trial)
            if trial.failures and self.runner.target.start_up > SLOW_START:
                self.runner.target.start_spare()
            self._progress(f"{self.counts.cases} cases, {len(self.counts.failing)} failing")
        hangs = [trial for trial in timed_out if self._is_a_hang(trial.case)]
        for trial in hangs:
            self.counts.add(trial)
        for trial in timed_out:
            if all(trial is not hang for hang in hangs) and not self._crashes.is_certain_on(trial.case):
                why = f"no answer on {shape_text(trial.case.X.shape)} data"
                self.not_reached[trial.case.family] = why
                self.unjudged.append(f"{why}, so it may only be slow. Raise --timeout")

    def _is_a_hang(self, case: Case) -> bool:
        """Whether a time-out is a fault. On large data, or the user's, right code may just be slow."""
        if case.family in (*self.method.ladders, *self.method.large_ladders):
            return False
        return self._pace.shows_a_hang(case, self.options.timeout, 1 if case.family == "given" else 4)

    def given(self, cases: Iterable[Case]) -> Iterator[Trial]:
        """The trials of these cases alone. One that the target cannot be asked for becomes a plain fit."""
        can_run, cases = self.runner.binding.can_run, map(self.runner.binding.suited, cases)
        return self.runner.trials(
            case if can_run(case) else case.but(history=(), fraction=None, layout="C") for case in cases
        )

    def planned(self) -> Iterator[Trial]:
        """The trials of the whole plan. Under a budget, every family and size comes before the bulk."""
        level, count = self.runner.level, self.options.cases or self.method.default_cases
        capabilities = [name for name, value in self.runner.conventions.items() if value == "yes"]
        ordinary, optional = self.method.families_for(level), self.method.families_for(level, capabilities)
        is_short = count < LEAST_FOR_LADDERS
        fixed = count if is_short else max(round(count * FIXED_SHARE), min(count, weight_of(ordinary)))
        rounds = math.ceil(fixed / weight_of(ordinary))
        recipes = itertools.islice((short_recipes if is_short else fixed_recipes)(ordinary), fixed)
        extra = itertools.islice(fixed_recipes(optional), rounds * weight_of(optional))
        drawn = itertools.islice(random_recipes([*ordinary, *optional], self.options.seed), count - fixed)

        first = 2 * weight_of(ordinary) if math.isfinite(self.runner.deadline) else fixed
        yield from self.put(self._expanded(itertools.islice(recipes, first)))
        yield from self.put(self._expanded(itertools.islice(extra, weight_of(optional))))
        if level == "robust" and not is_short:
            yield from self._ladders(self.method.ladders)
        elif level == "robust":
            self.not_reached |= dict.fromkeys(self.method.ladders, f"needs --cases {LEAST_FOR_LADDERS}")
        yield from self.put(self._expanded(itertools.chain(recipes, extra, drawn)))
        if self.options.large and level != "ordinary":
            yield from self._ladders(self.method.large_ladders)
        for name in (family.name for family in (*ordinary, *optional) if family.name not in self._asked):
            self.not_reached.setdefault(name, self.why_skipped(name) or "too few cases")
        self._note_gaps([family.name for family in (*ordinary, *optional)])

    def _note_gaps(self, families: list[str]) -> None:
        untried = [name for name in families if self.not_reached.get(name) == OUT_OF_TIME]
        if untried:
            self.unjudged.append(
                f"the budget ended before {len(untried)} of the {len(families)} families were tried. "
                "Raise --budget"
            )
        if self.runner.target.too_many_crashes(CRASH_SHARE):
            self.unjudged.append("the search ended after too many crashes or time-outs. Mend those first")

    def why_skipped(self, family: str) -> str:
        """Why no more cases of the family are run, or else nothing."""
        if time.monotonic() > (self._end_once_failing if self.counts.failing else self.runner.deadline):
            return OUT_OF_TIME
        if self.runner.target.too_many_crashes(CRASH_SHARE):
            return "too many crashes or time-outs"
        return "stopped after a crash or time-out" if family in self._fatal else ""

    def _wanted(self, case: Case) -> bool:
        self._asked.add(case.family)
        if reason := self.why_skipped(case.family):
            begun = case.family in self.counts.families
            self.not_reached.setdefault(case.family, f"cut short: {reason}" if begun else reason)
            return False
        if "labels" in self.runner.conventions.get("refuses", ()) and has_huge_labels(case):
            return False  # Code that takes labels for indices would work through millions of empty classes.
        if self._crashes.is_certain_on(case):
            self.not_reached.setdefault(case.family, "cut short: a known crash")
            return False
        if self.runner.level == "ordinary":
            return looks_ordinary(case)
        # Whoever asks for large cases accepts their size at either level.
        hazards = data_hazards if case.family in self.method.large_ladders else self.method.hazards
        return self.runner.level == "robust" or not hazards(case)

    def put(self, cases: Iterable[Case]) -> Iterator[Trial]:
        """The trials of those cases that are still wanted."""
        began = time.perf_counter()
        for trial in self.runner.trials(map(self.runner.binding.suited, cases), self._wanted):
            if self._crashes.expects(trial):
                self.runner.target.excuse(trial.result)
            elif trial.result.fatal:
                self._fatal.add(trial.case.family)
            if not trial.result.fatal:
                self._pace.note(trial.case, time.perf_counter() - began)
            yield trial
            began = time.perf_counter()

    def _expanded(self, recipes: Iterable[Recipe]) -> Iterator[Case]:
        for recipe in recipes:
            if reason := self.why_skipped(""):
                self.not_reached.setdefault("further cases", reason)
                return
            yield self.method.expand(recipe, self.precision, self.options.seed)

    def _ladders(self, ladders: Mapping[str, Sequence[Builder]]) -> Iterator[Trial]:
        for name, builders in ladders.items():
            for step, build in enumerate(builders):
                case = self.method.built(build, Recipe(name, step, 0, 0), self.precision, self.options.seed)
                is_owed = self._is_owed(case)
                # Which steps are taken depends on the machine's load, so they count only in the case's stead.
                steps = [] if is_owed else list(self._steps_towards(case))
                if not is_owed and self._pace.might_outlast(case, self.options.timeout):
                    yield from steps
                    self.not_reached.setdefault(name, f"{shape_text(case.X.shape)} might pass the time-out")
                    self.stopped_short.append(name)
                    break
                trials = self._climbed_to(case)
                is_answered = bool(trials) and not trials[0].result.fatal
                yield from trials if is_answered else [*steps, *trials]
                if not is_answered and (why := self.why_skipped(name)):
                    self.stopped_short.append(name)
                    if is_owed and why == OUT_OF_TIME:
                        self.unjudged.append(f"the budget ended before the sizes of {name!r}. Raise --budget")
                    break

    def _is_owed(self, case: Case) -> bool:
        """Whether a size must be tried whatever it costs, because it was asked for or is pinned."""
        pinned = math.prod(self._pinned_sizes.get(case.family, [0]))
        return case.family in self.method.large_ladders or case.X.size <= SIZE_SPREAD * pinned

    def _steps_towards(self, case: Case) -> Iterator[Trial]:
        """Times ever larger parts of a case, for as long as the whole of it might pass the time-out."""
        while self._pace.might_outlast(case, self.options.timeout):
            n, d = self._pace.step_towards(case)
            rows = np.linspace(0, case.n - 1, n).astype(int)
            part = self.method.repaired(case.keeping_rows(rows).keeping_columns(slice(d)))
            if not part or (n, d) == case.X.shape or self._pace.might_outlast(part, self.options.timeout):
                return
            trials = self._climbed_to(part)
            yield from trials
            if not trials or trials[0].result.fatal:
                return

    def _climbed_to(self, case: Case) -> list[Trial]:
        trials = list(self.put([case]))
        if trials and not trials[0].result.fatal:
            self.sizes[case.family] = max(
                self.sizes.get(case.family, (0, 0)), (case.n, case.d), key=math.prod
            )
        return trials


def _timed_out(trial: Trial) -> bool:
    return any(problem.kind == "timeout" for problem in trial.result.problems.values())
