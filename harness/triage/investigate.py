"""Sorts a run's failures into causes, each with a shrunk, confirmed and diagnosed witness."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from subspec.engine.counts import Counts
from subspec.engine.profile import Profile, combinations
from subspec.engine.runner import Runner
from subspec.properties.core.case import Case
from subspec.properties.core.edits import ordinary_scale
from subspec.properties.core.measure import THRESHOLD
from subspec.properties.core.method import Trial
from subspec.properties.core.ordinary import is_ordinary
from subspec.properties.core.traits import LARGE, large_axes
from subspec.report import Finding, Known, Signature
from subspec.targets.spec import TargetSpec
from subspec.triage.cause import Cause, Failure
from subspec.triage.declare import Rerun, add_declaration
from subspec.triage.diagnosis.approximation import WIDE_TOLERANCE
from subspec.triage.diagnosis.doubts import settled_by_a_factor
from subspec.triage.diagnosis.rules import APPROXIMATE, Diagnosis, diagnose
from subspec.triage.experiments import SECOND_FIT, Experiments, not_fitted, origin, origins, raised
from subspec.triage.extent import Allowance, extent_of
from subspec.triage.finding import finding_for, importance, onset_of, worst_of
from subspec.triage.grouping import Grouping, group_of
from subspec.triage.known import held_to_their_extent, replayed
from subspec.triage.locate import locate
from subspec.triage.reproduce import crash_recurs, reproduced
from subspec.triage.sameness import are_same
from subspec.triage.siblings import siblings
from subspec.triage.size import PLAIN_TO_SEE

MOST_INVESTIGATIONS = 30
FEW_FAILURES = 4
"""With fewer, such as the user's one case, a diagnosis needs further evidence."""
GROSS = 1e12
"""An error of so many bounds is plain to see, on ordinary data."""
SMALL_ENOUGH = 70
"""Entries. Among cases up to this size, none is a better start than another."""


class Triaged(NamedTuple):
    findings: list[Finding]
    fixed: list[Known]
    profile: Profile
    """With any convention that was in doubt settled."""
    failing: list[Trial]
    """The search's failing trials, judged under that profile."""
    unjudged: list[str]
    """The entries of the baseline that could not be replayed."""
    fits: int


def triage(runner: Runner, spec: TargetSpec, counts: Counts, known: Sequence[Known], rerun: Rerun) -> Triaged:
    fits = runner.fits[0]
    # Whether a failure is a known one must not depend on the time that is left.
    patient = replace(runner, deadline=math.inf) if known else runner
    investigation = Investigation(patient, runner.deadline, Allowance(known, counts).is_recorded_plan)
    replays = replayed(investigation.experiments, known)
    investigation.sort([*counts.failing, *replays.hidden], counts.families, replays.causes)
    experiments = investigation.experiments
    causes = held_to_their_extent(experiments, investigation.causes, counts)
    findings = []
    for cause in causes:
        finding = finding_for(Grouping(experiments, causes, investigation.widespread), cause, spec)
        finding.extent = extent_of(experiments, cause, causes, counts, runner.judge_again(cause.witness))
        finding.share = min(1.0, finding.failures / max(counts.cases, 1))
        if not cause.known:
            finding.worst, finding.onset = worst_of(experiments, cause, counts), onset_of(experiments, cause)
            if not spec.is_shipped:
                finding.where, finding.still_right = locate(experiments, cause)
            add_declaration(finding, experiments, cause, causes, rerun)
        findings.append(finding)
    findings.sort(key=importance)
    failing = [investigation.revised.get(trial.case, trial) for trial in counts.failing]
    profile = experiments.runner.profile
    fixed = [entry for entry in replays.fixed if all(cause.known is not entry for cause in causes)]
    return Triaged(findings, fixed, profile, failing, replays.unjudged, runner.fits[0] - fits)


class Investigation:
    def __init__(self, runner: Runner, deadline: float, is_recorded_plan: bool):
        self.deadline, self.is_recorded_plan = deadline, is_recorded_plan
        self.method, self.experiments = runner.method, Experiments(runner)
        self.causes: list[Cause] = []
        self.widespread: set[tuple[str, str]] = set()
        self.revised: dict[Case, Trial] = {}
        """The failing cases, judged again once a convention in doubt has been settled."""

    @property
    def runner(self) -> Runner:
        return self.experiments.runner

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.experiments, self.causes, self.widespread, self.is_recorded_plan)

    def sort(self, failing: Sequence[Trial], tried: Mapping[str, int], known: Sequence[Cause]) -> None:
        """Gives every failure a cause. `tried` counts the cases of each family."""
        self.causes, failing = list(known), self._settled(failing)
        failed = Counter((t.case.family, root) for t in failing for root in self.experiments.roots(t))
        self.widespread = {key for key, count in failed.items() if count > max(1, tried[key[0]] / 2)}
        self._assign(failing)
        for cause in [cause for cause in self.causes if cause.diagnosis.mistake == APPROXIMATE]:
            self._separate_gross_errors(cause)
        self.causes += [second for cause in self.causes if (second := self._second_mistake(cause))]
        by_chance = [cause for cause in self.causes if SECOND_FIT in cause.cures]
        steady = [cause for cause in self.causes if cause not in by_chance]
        self.causes = [*reproduced(self.experiments, steady), *by_chance]

    def _second_mistake(self, cause: Cause) -> Cause | None:
        """The cause of a further mistake, which was found to lie behind a later output of this one."""
        second = cause.diagnosis.second
        if not second or any(other.diagnosis.says_the_same_as(second.diagnosis) for other in self.causes):
            return None
        output = second.output
        witness = self.experiments.shrunk(second.trial, output, [], second.shows_on)
        failures = [(t, output) for t, _ in cause.failures if any(f.output == output for f in t.failures)]
        witness = self.experiments.confirmed(witness, output) or witness
        return Cause(witness, [Signature(output, [])], second.diagnosis, None, failures, True, cause.siblings)

    def _settled(self, failing: Sequence[Trial]) -> list[Trial]:
        """Judges anew the cases that a gross fault spares: all that is wrong there may be a guessed
        convention.
        """
        roots = [self.experiments.roots(trial) for trial in failing]
        if failing and (settled := settled_by_a_factor(self.runner, failing, roots[0][0])):
            doubtful = tuple(name for name in self.runner.profile.doubtful if name not in settled)
            self.experiments = Experiments(self.runner.holding(settled, doubtful=doubtful))
            self.revised = {trial.case: self.runner.judge_again(trial) for trial in failing}
            return list(self.revised.values())
        spared = [(trial, own[0]) for trial, own in zip(failing, roots, strict=True) if own != roots[0]]
        if spared and self._settle_by(*spared[0]):
            self.revised = {trial.case: trial for trial in self._judged_again(spared)}
        return [self.revised.get(trial.case, trial) for trial in failing]

    def _settle_by(self, trial: Trial, output: str) -> bool:
        """Adopts other choices for the conventions in doubt, if the output is right under them."""
        doubtful = [self.method.conventions[name] for name in self.runner.profile.doubtful]
        for combination in combinations(doubtful) if doubtful else ():
            if self.runner.judge_again(trial, combination).passes(output):
                self.experiments = Experiments(self.runner.holding(combination, doubtful=()))
                return True
        return False

    def _judged_again(self, failures: list[Failure]) -> list[Trial]:
        trials = {trial.case: trial for trial, _ in failures}
        return [self.runner.judge_again(trial) for trial in trials.values()]

    def _assign(self, failing: Iterable[Trial]) -> None:
        queue = self._unexplained(self._by_priority(failing))
        for cause in self.causes:
            if queue and cause.known and (explains := self._diagnosed_convention(cause).explains):
                queue = cause.take(queue, explains)
        if queue:
            self.runner.target.start_spare()
        for _ in range(MOST_INVESTIGATIONS):
            if not queue or self._is_spent():
                break
            queue = self._investigate(queue)
        for trial, root in queue:
            self._file_as_it_stands(trial, root)

    def _is_spent(self) -> bool:
        """Whether to stop. Under a baseline, the time is up only once a new cause has decided the verdict."""
        is_decided = any(not cause.known for cause in self.causes)
        return self.runner.spent or (is_decided and time.monotonic() > self.deadline)

    def _by_priority(self, trials: Iterable[Trial]) -> list[Failure]:
        return sorted(((t, root) for t in trials for root in self.experiments.roots(t)), key=self._priority)

    def _priority(self, failure: Failure) -> tuple[float, ...]:
        """The order of investigation: numbers before exceptions, then early, clear, ordinary and
        small ones.
        """
        trial, root = failure
        robust = any(f.name == trial.case.family and f.level == "robust" for f in self.method.families)
        ratio = max(f.measure.ratio for f in trial.failures if f.output == root)
        faint = ratio < THRESHOLD**2
        size = max(trial.case.X.size, SMALL_ENOUGH)
        order, edge = self.experiments.order.index(root), not is_ordinary(trial.comparison)
        # Small errors span many digits. Those of a wrong formula differ too little to be worth measuring.
        is_measured = (robust or ratio < GROSS) and trial.case.X.size <= LARGE
        error = self.experiments.error(trial, root) if is_measured else None
        hidden_digits = math.ceil(-math.log10(min(error / PLAIN_TO_SEE, 1))) if error else 0
        return raised(trial, root), order, faint, edge, robust, hidden_digits, size

    def _unexplained(self, queue: list[Failure]) -> list[Failure]:
        """Hands each failure to the cause that explains it, and gives back the rest.

        Cures are tried on one of each group of like failures, but on all that a baseline would excuse.
        """
        rest: list[Failure] = []
        owners: dict[tuple[str | None, ...], Cause | None] = {}
        for trial, root in queue:
            group = group_of(trial, root)
            owner = owners.get(group)
            if not owner or owner.known or not self.experiments.has_traits(trial, owner.cures):
                owner = owners[group] = self.grouping.owner(trial, root)
            (owner.failures if owner else rest).append((trial, root))
        return rest

    def _separate_gross_errors(self, slight: Cause) -> None:
        """Finds other causes for those failures of an unconverged solver that a wide tolerance leaves."""
        held = self.runner.conventions["tolerance"]
        self.causes.remove(slight)
        self.experiments = Experiments(self.runner.holding({"tolerance": max(held, WIDE_TOLERANCE)}))
        self._assign(self._judged_again(slight.failures))
        self.experiments = Experiments(self.runner.holding({"tolerance": held}))
        self.causes.append(slight)
        # A few rows lost among many, or an absolute epsilon, give small errors and gross ones alike.
        if large_axes(slight.witness.case) or ordinary_scale.name in slight.cures:
            self._merge_latest()

    def _investigate(self, queue: list[Failure]) -> list[Failure]:
        """Finds the cause of the first failure, and gives back the failures that it leaves unexplained."""
        (trial, root), rest, experiments = queue[0], queue[1:], self.experiments
        if trial.result.fatal and not crash_recurs(self.runner, trial):
            self.causes.append(Cause(trial, [Signature(root, [])], failures=[queue[0]], reproducible=False))
            return self._unexplained(rest)
        plain = self._simplified(trial, root)
        cures = experiments.cures(plain, root)
        witness = experiments.shrunk(plain, root, cures)
        if self._settle_by(trial, root) or self._settle_by(witness, experiments.shown(witness, root)):
            self.revised = {trial.case: trial for trial in self._judged_again(queue)}
            return self._unexplained(self._by_priority(self.revised.values()))
        if owner := self._owner_of(witness, root):
            names = [edit.name for edit in cures]
            if not names or set(names) & set(owner.cures):
                return self._hand_over(owner, queue, names)
            witness = experiments.shrunk(
                plain, root, cures, lambda smaller: not self._owner_of(smaller, root)
            )
        confirmed = experiments.confirmed(witness, root) or experiments.confirmed(plain, root)
        if not confirmed:
            return rest
        names = [edit.name for edit in cures if experiments.cures_too(edit, confirmed, root)]
        cause = Cause(confirmed, [Signature(root, names)], failures=[queue[0]])
        self.causes.append(cause)
        rest = self._unexplained(rest)
        if len(cause.failures) < FEW_FAILURES:
            cause.siblings = siblings(self.grouping, cause, plain)
        further = [plain, *cause.siblings, *(other for other, output in cause.failures if output == root)]
        cause.diagnosis = diagnose(self.runner, confirmed, root, names, further)
        if cause.diagnosis.mistake == APPROXIMATE and (earlier := self._reproducing(confirmed, root)):
            cause.diagnosis = earlier.diagnosis
        if explains := cause.diagnosis.explains:
            rest = cause.take(rest, explains)
        self._merge_latest()
        return rest

    def _reproducing(self, witness: Trial, root: str) -> Cause | None:
        """The earlier cause whose wrong formula gives these very numbers."""
        for cause in self.causes[:-1]:
            if cause.known:
                self._match_again(cause)
            if cause.diagnosis.match and cause.diagnosis.match.reproduces(witness, root):
                return cause
        return None

    def _owner_of(self, witness: Trial, root: str) -> Cause | None:
        return self.grouping.owner(witness, self.experiments.shown(witness, root))

    def _hand_over(self, owner: Cause, queue: list[Failure], cures: list[str]) -> list[Failure]:
        """Gives the first failure, which shrank to one of the owner's, to the owner. Its like go with it."""
        first, *rest = queue
        owner.failures.append(first)
        if cures:
            owner.signatures = [*owner.signatures, Signature(first[1], cures)]

        def is_alike(trial: Trial, root: str) -> bool:
            return group_of(trial, root) == group_of(*first) and self.experiments.has_traits(trial, cures)

        return self._unexplained(rest if owner.known else owner.take(rest, is_alike))

    def _simplified(self, trial: Trial, root: str) -> Trial:
        """The trial without every trait that its failure can do without."""
        large = trial.case.X.size > LARGE
        for edit in sorted(self.method.edits, key=lambda edit: large and not edit.resizes):
            edited = self.experiments.after(edit, trial) if edit.simplifies else None
            is_alike = edited and self.experiments.fails_alike(trial, edited, root, large)
            if edited and is_alike and not self.grouping.owner(edited, root):
                trial = edited
        return trial

    def _merge_latest(self) -> None:
        """Joins the latest cause with an earlier one, if the two are one fault. The better witness stays."""
        new = self.causes[-1]
        for place, old in enumerate(self.causes[:-1]):
            if old.known and not new.diagnosis.mistake:
                self._match_again(old)
            same = are_same(self.grouping, old, new)
            is_better = new.diagnosis.mistake and new.awkwardness < old.awkwardness
            if same and (old.known or not is_better):
                old.absorb(self.causes.pop())
                return
            is_unnamed = not old.known and not old.diagnosis.mistake
            if same or (is_unnamed and are_same(self.grouping, new, old)):
                self.causes[place] = self.causes.pop()
                new.absorb(old)
                return

    def _diagnosed_again(self, cause: Cause) -> Diagnosis:
        further = [trial for trial, root in cause.failures if root == cause.output]
        return diagnose(self.runner, cause.witness, cause.output, cause.cures, further)

    def _diagnosed_convention(self, cause: Cause) -> Diagnosis:
        """The diagnosis of a known failure that was put down to a convention, if that still holds."""
        mistake = cause.diagnosis.mistake or ""
        if mistake.partition("=")[0] not in self.method.conventions:
            return Diagnosis()
        diagnosis = self._diagnosed_again(cause)
        return diagnosis if diagnosis.mistake == mistake else Diagnosis()

    def _match_again(self, cause: Cause) -> None:
        """Finds the wrong formula behind a known failure, of which the baseline holds only the name."""
        if cause.diagnosis.mistake and not cause.diagnosis.match:
            cause.diagnosis = replace(cause.diagnosis, match=self._diagnosed_again(cause).match)

    def _file_as_it_stands(self, trial: Trial, root: str) -> None:
        """Sorts a failure by its output alone, when there is no time left to try cures."""

        def may_own(cause: Cause) -> bool:
            if cause.output == "fit" and not (
                not_fitted(trial) and origin(trial, root) in origins(cause.witness)
            ):
                return False
            return root in self.experiments.dependents[cause.output]

        # With the verdict decided, a failure that might be known is not reported as a further new one.
        is_decided = any(not cause.known for cause in self.causes)
        candidates = sorted(self.causes, key=lambda cause: cause.known is not None)
        cause = next((c for c in candidates if may_own(c) and (is_decided or not c.known)), None)
        if cause is None:
            if not (confirmed := self.experiments.confirmed(trial, root)):
                return
            self.causes.append(cause := Cause(confirmed, [Signature(root, [])]))
        cause.failures.append((trial, root))
