"""Runs each known mistake beside the implementation, to see whether it gives the same wrong numbers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from subspec.engine.runner import Runner
from subspec.properties.core.case import Case, Result
from subspec.properties.core.conventions import Conventions
from subspec.properties.core.measure import THRESHOLD, Array
from subspec.properties.core.method import Method, Trial
from subspec.properties.core.mistake import Textbook
from subspec.properties.core.ordinary import is_ordinary, is_ordinary_family
from subspec.properties.core.traits import spreads
from subspec.targets.binding import standard_source
from subspec.targets.worker.script import called

CLOSE = 2e-3
"""A match leaves at most this share of the error unexplained, or else rounding noise."""
NOISE = 1e-9
"""Two programs that do the same differ by less than this share, on a general case."""
LARGE_AMOUNTS = (0.002, 0.02, 0.1, 0.3, 0.6, 0.9, 3.0, 10.0, 50.0)
MANY_ROWS = 2000
SAME_SIZE = 100
"""Two programs' rounding errors are of one size if within this factor."""


@dataclass(frozen=True)
class Evidence:
    trial: Trial
    output: str
    got: Array
    right: Array
    error: float
    ratio: float

    @classmethod
    def of(cls, trial: Trial, output: str) -> "Evidence | None":
        got, right = trial.comparison.outputs.get(output), trial.comparison.expected().get(output)
        ratios = [j.measure.ratio for j in trial.judgements if j.output == output]
        if got is None or right is None or got.shape != right.shape or not ratios:
            return None
        return cls(trial, output, got, right, _distance(got, right), max(ratios))

    @property
    def relative_error(self) -> float:
        return float(
            self.error / (np.abs(self.right).max() if self.right.dtype.kind == "f" else self.right.size)
        )

    def matches(self, guess: Array | None) -> bool:
        # Two results far smaller than the right one are not alike for that.
        scale = min(self.error, np.abs(self.got).max()) if self.got.dtype.kind == "f" else self.error
        return bool(
            self.error > 0 and _distance(self.got, guess) <= scale * max(CLOSE, 8 / max(self.ratio, 32))
        )


def generality(trial: Trial) -> tuple[bool, int, bool, int, bool]:
    """How well a case tells mistakes apart. Wide data has a free null space, and few columns show little."""
    case = trial.case
    is_cut = case.k < min(case.d, len(trial.comparison.true_values))
    return case.n > case.d, min(case.d, 3), is_ordinary_family(case.family), min(case.k, 2), is_cut


def is_general(case: Case) -> bool:
    """Whether it has nothing special that could make two formulas agree."""
    return case.n > case.d > 1 and is_ordinary_family(case.family)


def with_many_rows(case: Case) -> Case:
    """The case with many new rows between its training rows. A few labels often agree by chance."""
    rng = np.random.default_rng(0)
    ends, shares = case.X[rng.integers(0, case.n, (2, MANY_ROWS))], rng.random((MANY_ROWS, 1))
    return case.but(new=(shares * ends[0] + (1 - shares) * ends[1]).astype(case.X.dtype))


def _distance(first: Array, second: Array | None) -> float:
    if second is None or first.shape != second.shape:
        return np.inf
    if first.dtype.kind != "f" or second.dtype.kind != "f":
        return float((first.astype(object) != second.astype(object)).sum())
    return float(np.abs(first - second).max())


@dataclass(frozen=True)
class _Guess:
    method: Method
    mistake: type[Textbook]
    conventions: Conventions

    def output(self, trial: Trial, name: str, amount: float | None) -> Array | None:
        case, inputs = trial.case, self.method.inputs(trial.case)
        try:
            model: Any = self.mistake(
                case.k, self.conventions, amount, trial.comparison.outputs, **case.options
            )
            model.fit(*([case.X] if case.y is None else [case.X, case.y]))
            made = self._made(model, "scores" if name == "fit_scores" else name, inputs)
            got = trial.comparison.outputs.get(name, made)
            return np.copysign(made, got) if self.mistake.unsigned and got.shape == made.shape else made
        except (ArithmeticError, LookupError, ValueError, AttributeError):
            return None

    def reproduces(self, evidence: Evidence, amount: float | None) -> bool:
        return evidence.matches(self.output(evidence.trial, evidence.output, amount))

    def _made(self, model: Any, name: str, inputs: dict[str, Any]) -> Array:
        def value_of(argument: Any) -> Any:
            return inputs[argument] if argument in inputs else self._made(model, argument, inputs)

        output = self.method.outputs[name]
        if output.member is None:
            return np.asarray(model.output(name))
        source = standard_source(output)
        value = called(getattr(model, source.member), source, value_of, inputs)
        return np.asarray(value[output.part] if isinstance(output.part, int) else value)

    def amount(self, evidence: Evidence) -> float | None:
        """The parameter that fits one case best. The other cases then test it."""
        typical = self.mistake.parameter
        if typical is None or typical >= 1:
            return typical and self._by_secants(evidence, 0.0, typical)
        small = self._by_secants(evidence, 0.0, typical * evidence.error / 1e-8)
        if self.reproduces(evidence, small):
            return small
        # The outputs level off as the amount grows, so a secant from zero overshoots a large one.
        gaps = {
            amount: _distance(evidence.got, self.output(evidence.trial, evidence.output, amount))
            for amount in LARGE_AMOUNTS
        }
        nearest = min(gaps, key=gaps.__getitem__)
        return (
            self._by_secants(evidence, 0.95 * nearest, nearest) if gaps[nearest] < evidence.error else small
        )

    def _by_secants(self, evidence: Evidence, before: float, now: float) -> float:
        for _ in range(8):
            old, new = (self.output(evidence.trial, evidence.output, amount) for amount in (before, now))
            if old is None or new is None or new.dtype.kind != "f" or not 0 < _distance(old, new) < np.inf:
                break
            if new.shape != evidence.got.shape or _distance(evidence.got, new) < evidence.error * CLOSE**2:
                break
            steps = np.vdot(evidence.got - new, new - old) / np.vdot(new - old, new - old)
            before, now = now, now + (now - before) * steps
        return float(now)

    def unexplained(self, trial: Trial, amount: float | None) -> tuple[list[str], int]:
        """The outputs on which it and the implementation disagree, and the wrong ones on which they agree."""
        fit, differing, agreeing = trial.comparison, [], 0
        wrong, answers = {failure.output for failure in trial.failures}, fit.expected()
        for name, got in fit.outputs.items():
            guess, output = self.output(trial, name, amount), self.method.outputs[name]
            if guess is None or got.dtype.kind != "f" or name not in answers or guess.shape != got.shape:
                continue
            if fit.free_length and name == "eigenvalues":
                guess = guess * np.vdot(got, guess) / np.vdot(guess, guess)  # As a scatter's divisor is free.
            gap, error = _distance(got, guess), _distance(got, answers[name])
            if name in wrong and gap <= CLOSE * error:
                agreeing += 1
            elif name not in wrong:
                differing += [name] if output.arguments is None and gap > CLOSE * np.abs(got).max() else []
            elif gap > NOISE * np.abs(got).max() and not (self.mistake.unsigned and output.arguments):
                differing.append(name)
        return differing, agreeing

    def shares(
        self, runner: Runner, evidence: list[Evidence], cures: list[str], amount: float | None
    ) -> bool:
        """Whether it needs the same kind of input as the failure does.

        Each edit that cured the failure must cure it. Seen only at an edge, it must spare the probes too, for
        at an edge many formulas give the same.
        """
        edits = [edit for edit in self.method.edits if edit.name in cures and edit.specific]
        cases = [each.trial.case for each in evidence]
        edited = filter(None, (edit.apply(case) for edit in edits for case in cases[:2]))
        spared = list(filter(None, map(self.method.repaired, edited)))
        if edits or not any(map(is_general, cases)):
            spared += [case for case in self.method.probes() if not any(edit.apply(case) for edit in edits)]
        return not any(self._spoils(runner, case, evidence[0].output, amount) for case in spared)

    def _spoils(self, runner: Runner, case: Case, output: str, amount: float | None) -> bool:
        case = with_many_rows(case) if output == "predictions" else case
        strict = {**self.conventions, "tolerance": 0.0}
        made = self.output(runner.judge(case, Result(), strict), output, amount)
        judged = runner.judge(case, Result({} if made is None else {output: made}), strict)
        gross = THRESHOLD if output == "predictions" else THRESHOLD**3
        return any(f.output == output and f.measure.ratio > gross for f in judged.failures)


@dataclass(frozen=True)
class Sequel:
    """A second mistake, which together with the first reproduces every output."""

    mistake: type[Textbook]
    both: _Guess
    trial: Trial
    output: str

    def shows_on(self, first: "Match", trial: Trial) -> bool:
        if all(failure.output != self.output for failure in trial.failures):
            return False
        with np.errstate(all="ignore"):
            alone, both = (guess.unexplained(trial, first.amount)[0] for guess in (first.guess, self.both))
            is_made = self.both.output(trial, self.output, first.amount) is not None
        return self.output in alone and is_made and not both


@dataclass(frozen=True)
class Match:
    guess: _Guess
    amount: float | None
    sequel: Sequel | None = None

    def reproduces(self, trial: Trial, output: str) -> bool:
        with np.errstate(all="ignore"):
            evidence = None if self.guess.mistake.noisy else Evidence.of(trial, output)
            return evidence is not None and self.guess.reproduces(evidence, self.amount)

    def spoils(self, runner: Runner, trial: Trial, output: str) -> bool:
        """Whether this mistake alone would get that output wrong too."""
        with np.errstate(all="ignore"):
            made = {name: self.guess.output(trial, name, self.amount) for name in runner.binding.outputs}
        outputs = {name: value for name, value in made.items() if value is not None}
        failures = runner.judge(trial.case, Result(outputs), self.guess.conventions).failures
        if not outputs:
            return output in ("fit", "fit_scores")
        return any(failure.output == output for failure in failures)


def matching_mistake(runner: Runner, evidence: list[Evidence], cures: list[str]) -> Match | None:
    """The known mistake that gives the same wrong numbers, or else errors of the same size."""
    # Where a wrong formula spoils the probes too, the conventions read from them may be wrong.
    rivals = () if runner.profile.probes_pass else runner.profile.alternatives()
    for others in ({}, *(c for c in rivals if not c.items() <= runner.conventions.items())):
        if match := _best_exact_match(runner, evidence, cures, others):
            return match
    # Rounding is relative and everywhere, so no change of scale or of gaps cures it.
    if {"tiny-scale", "ordinary-scale", "huge-scale", "ties"} & set(cures):
        return None
    for mistake in runner.method.textbook().mistakes():
        guess = _Guess(runner.method, mistake, runner.conventions)
        suits = mistake.noisy and (mistake.noisy == "offset") == ("offset" in cures)
        if suits and _errs_alike(runner, guess, evidence[1]):
            return Match(guess, None)
    return None


def _best_exact_match(
    runner: Runner, evidence: list[Evidence], cures: list[str], others: Conventions
) -> Match | None:
    """Of the mistakes that match nearly every case and share the cures, that which matches most.

    It must reproduce every output, alone or with one further mistake.
    """
    textbook, conventions = runner.method.textbook(), {**runner.conventions, **others}
    clearest = max(evidence, key=lambda each: (generality(each.trial), each.relative_error))
    if _Guess(runner.method, textbook, conventions).reproduces(clearest, None):
        return None  # Every mistake that spares this output would match too.
    ranked: list[tuple[tuple[int, bool, int, bool], Match]] = []
    for mistake in textbook.mistakes():
        if mistake.noisy or (others and mistake.parameter is not None):
            continue
        guess = _Guess(runner.method, mistake, conventions)
        amount = guess.amount(clearest)
        if not guess.reproduces(clearest, amount):
            continue
        agree = [guess.reproduces(each, amount) for each in evidence]
        # One case may disagree, but the witness only if three others agree.
        needed = max(2 if agree[0] else 3, len(evidence) - 1)
        if sum(agree) < needed or not guess.shares(runner, evidence, cures, amount):
            continue
        if amount is not None and guess.reproduces(clearest, 0.0):
            continue  # Its free number does nothing, so it only stands in for a convention.
        general = [clearest.trial, *(each.trial for each in evidence if is_ordinary(each.trial.comparison))]
        accounts = {trial.case: (trial, *guess.unexplained(trial, amount)) for trial in general}.values()
        gaps = [(trial, differing[0]) for trial, differing, _ in accounts if differing]
        match = Match(guess, amount)
        if gaps:
            match = replace(match, sequel=_sequel(match, gaps))
        if match.sequel or not gaps:
            support = sum(agreeing for *_, agreeing in accounts)
            ranked.append(((sum(agree), not gaps, support, amount is None), match))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _sequel(first: Match, gaps: list[tuple[Trial, str]]) -> Sequel | None:
    """The second mistake that accounts for the outputs which the first does not."""
    guess = first.guess
    if guess.method.per_function:
        return None
    for mistake in guess.method.textbook().mistakes():
        if mistake.noisy or mistake.parameter is not None or issubclass(mistake, guess.mistake):
            continue
        try:
            both = type(
                "Both", (guess.mistake, mistake), {"__module__": "combined"}
            )  # Not for the catalogue.
        except TypeError:
            continue
        sequels = [Sequel(mistake, replace(guess, mistake=both), *gap) for gap in gaps]
        if all(sequel.shows_on(first, sequel.trial) for sequel in sequels):
            return sequels[0]
    return None


def _errs_alike(runner: Runner, guess: _Guess, evidence: Evidence) -> bool:
    """Whether the errors are those of rounding: small, of the mistake's size at each offset, and erratic."""
    case, spread = evidence.trial.case, float(spreads(evidence.trial.case).max())
    # An iteration from a random start errs erratically too, but not alike on the same data.
    again = runner.trial(case)
    repeated = again and Evidence.of(again, evidence.output)
    if not repeated or abs(repeated.error - evidence.error) > evidence.error * CLOSE:
        return False
    jitters = np.random.default_rng(0).standard_normal((3, *case.rows.shape)) * spread / 1000
    for offset in (1e3, 1e5) if guess.mistake.noisy == "offset" else (None,):
        rows = case.rows.astype(float)
        rows = rows if offset is None else rows - case.X[0] + offset * spread
        theirs, ours = [], []
        for jitter in jitters:
            trial = runner.trial(case.with_rows(rows + jitter))
            seen = trial and Evidence.of(trial, evidence.output)
            if not trial or not seen or seen.got.dtype.kind != "f":
                return False
            if seen.error > CLOSE * np.abs(seen.right).max():
                return False
            theirs.append(np.abs(seen.got - seen.right))
            ours.append(_distance(seen.right, guess.output(trial, evidence.output, None)))
        size = np.max(theirs)
        erratic = np.ptp(theirs, axis=0).max() > size / 10
        if not (erratic and max(ours) / SAME_SIZE < size < max(ours) * SAME_SIZE):
            return False
    return True
