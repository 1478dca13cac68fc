"""What is known of one cause, and what the rules may conclude from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subspec.engine.runner import Runner
from subspec.properties.core.conventions import Convention, Conventions
from subspec.properties.core.edits import Edit
from subspec.properties.core.method import Trial
from subspec.triage.diagnosis.matching import (
    Evidence,
    Match,
    generality,
    is_general,
    matching_mistake,
    with_many_rows,
)

FURTHER_CASES = 4


@dataclass(frozen=True)
class Diagnosis:
    mistake: str | None = None
    """Equal for two failures with the same mistake."""
    text: str | None = None
    pitfall: str | None = None
    match: Match | None = None
    declare: Conventions | None = None
    """What would make it intended. It is offered only once it has been seen to work."""
    explains: Callable[[Trial, str], bool] | None = None
    """Whether it accounts for a wrong output of another trial."""
    second: "Second | None" = None

    def says_the_same_as(self, other: "Diagnosis") -> bool:
        """Whether both name one mistake, or one of them names the convention that the other amounts to."""
        return self.mistake == other.mistake or (bool(self.declare) and self.declare == other.declare)


@dataclass(frozen=True)
class Second:
    """A further mistake, without which a later output cannot be reproduced."""

    diagnosis: Diagnosis
    trial: Trial
    output: str
    shows_on: Callable[[Trial], bool]


@dataclass(frozen=True)
class Facts:
    """What is known of one cause."""

    runner: Runner
    witness: Trial
    root: str
    cures: list[str]
    failing: Sequence[Trial]
    """Its other failures."""

    @cached_property
    def edits(self) -> list[Edit]:
        return [edit for edit in self.runner.method.edits if edit.name in self.cures]

    @property
    def needs_a_trait(self) -> bool:
        """Whether it shows only on input of some kind."""
        return any(edit.specific for edit in self.edits)

    @cached_property
    def shown(self) -> list[Trial]:
        """The witness, and a few failures with one right answer and no trait that would blur a comparison."""
        hazards, chosen = self.witness.comparison.hazards(), {}
        for trial in self.failing[: 10 * FURTHER_CASES]:
            unique = trial.comparison.resolved == trial.case.k and "ties" not in trial.case.family
            if unique and trial.case is not self.witness.case and trial.comparison.hazards() <= hazards:
                chosen[trial.case.X.shape] = trial
        return [self.witness, *sorted(chosen.values(), key=generality, reverse=True)[:FURTHER_CASES]]

    @cached_property
    def evidence(self) -> list[Evidence]:
        """The wrong values beside the right ones.

        Empty unless there are two cases, as one can agree by chance.
        """
        found = [evidence for trial in self.shown if (evidence := Evidence.of(trial, self.root))]
        return found if len(found) > 1 else []

    @property
    def is_numeric(self) -> bool:
        finite = (each.got.dtype.kind == "f" and np.isfinite(each.right).all() for each in self.evidence)
        return bool(self.evidence) and all(finite)

    @cached_property
    def match(self) -> Match | None:
        match = matching_mistake(self.runner, self.evidence, self.cures) if self.evidence else None
        if match and self.root == "predictions" and not match.guess.mistake.noisy:
            trials = (self.runner.trial(with_many_rows(trial.case)) for trial in self.shown[1:])
            return match if all(_predicts_alike(match, t, self.root) for t in trials if t) else None
        return match

    @property
    def conventions(self) -> list[Convention]:
        """Those that could explain it. One that is only ever declared holds on all input, or not at all."""
        choices = self.runner.method.choices if self.evidence else ()
        is_everywhere = not self.needs_a_trait and any(is_general(trial.case) for trial in self.shown)
        return [convention for convention in choices if convention.detected or is_everywhere]

    def is_right_under(self, conventions: Conventions, trials: Sequence[Trial] | None = None) -> bool:
        trials = self.shown if trials is None else trials
        return all(self.runner.judge_again(trial, conventions).passes(self.root) for trial in trials)

    def breaks_more_under(self, conventions: Conventions) -> bool:
        """Whether an output that is right as it stands would be wrong under these conventions."""
        return any(
            trial.passes(failure.output)
            for trial in self.shown
            for failure in self.runner.judge_again(trial, conventions).failures
        )


def _predicts_alike(match: Match, trial: Trial, output: str) -> bool:
    got, made = trial.comparison.outputs.get(output), match.guess.output(trial, output, match.amount)
    return got is not None and made is not None and got.tolist() == made.tolist()
