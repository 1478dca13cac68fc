"""Sorts failures by cause: the earliest wrong output, with the changes to the case that cure it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from subspec.diagnosis import APPROXIMATE, Diagnosis, diagnose
from subspec.examiner import Examiner
from subspec.properties.case import Case
from subspec.properties.changes import Change
from subspec.properties.families import companion
from subspec.properties.measure import THRESHOLD
from subspec.properties.method import Judgement, Trial
from subspec.properties.traits import LARGE
from subspec.report import Known, Signature
from subspec.shrink import shrink

MOST_INVESTIGATIONS = 30
GROSS = 0.02
TINY = 12
"""A witness of this many numbers is small enough."""


@dataclass(eq=False)
class Cause:
    witness: Trial
    signatures: list[Signature]
    """The first is the witness's. Others are further forms in which the same fault shows."""
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    known: Known | None = None
    failures: list[tuple[Trial, str]] = field(default_factory=list)
    """Each with its earliest wrong output."""
    reproducible: bool = True

    @property
    def output(self) -> str:
        return self.signatures[0].output

    @property
    def cures(self) -> list[str]:
        return self.signatures[0].cures

    def absorb(self, twin: "Cause") -> None:
        self.signatures = [*self.signatures, *twin.signatures]
        self.failures += twin.failures


class Inquiry:
    def __init__(self, examiner: Examiner):
        self.examiner, self.method = examiner, examiner.method
        self.changes = {change.name: change for change in self.method.changes}
        self.order = ["input", "fit", "state", *self.method.outputs]
        self.cones = {name: self.method.explained_by(name) for name in self.order}
        self.causes: list[Cause] = []
        self._after: dict[tuple[Case, str], Trial | None] = {}

    def is_fixed(self, known: Known, case: Case) -> bool:
        """Replays a known failure. Unless it passes now, it joins the causes, and excuses its own kind."""
        signatures = [s for s in known.signatures if s.output in self.cones and {*s.cures} <= {*self.changes}]
        trials = list(self.examiner.trials([case])) if signatures and self.examiner.can_take(case) else []
        if trials and self.wrong(trials[0], signatures[0].output):
            failure = (trials[0], signatures[0].output)
            self.causes.append(
                Cause(trials[0], signatures, Diagnosis(known.mistake, known.diagnosis), known, [failure])
            )
            return False
        return not self.examiner.target.worn()

    def sort(self, failing: Iterable[Trial]) -> list[Cause]:
        self._assign(failing)
        for cause in [cause for cause in self.causes if cause.diagnosis.mistake == APPROXIMATE]:
            self._look_behind(cause)
        self._reproduce()
        return self.causes

    def _assign(self, failing: Iterable[Trial]) -> None:
        queue = sorted(((trial, root) for trial in failing for root in self.roots(trial)), key=self._promise)
        queue = self._unexplained(queue)
        if queue:
            self.examiner.target.start_spare()
        for _ in range(MOST_INVESTIGATIONS):
            if not queue or self.examiner.spent:
                break
            queue = self._investigate(queue)
        for trial, root in queue:
            self._file_as_it_stands(trial, root)

    def _look_behind(self, slight: Cause) -> None:
        """An unconverged solver explains small errors only. What a wide tolerance leaves has other causes."""
        conventions, held = self.examiner.conventions, self.examiner.conventions["tolerance"]
        self.causes.remove(slight)
        self._after.clear()
        conventions["tolerance"] = max(held, GROSS)
        trials = {trial.case: trial for trial, _ in slight.failures}.values()
        self._assign(self.examiner.judge(trial.case, trial.fit.result) for trial in trials)
        conventions["tolerance"] = held
        self.causes.append(slight)

    def roots(self, trial: Trial) -> list[str]:
        wrong = {failure.output for failure in trial.failures}
        malformed = {failure.output for failure in trial.failures if failure.note}
        # A wrong number makes no later call raise.
        earlier = {o: (malformed if _raised(trial, o) else wrong) - {o} for o in wrong}
        return [o for o in self.order if o in wrong and not any(o in self.cones[p] for p in earlier[o])]

    def wrong(self, trial: Trial, output: str) -> list[Judgement]:
        return [failure for failure in trial.failures if failure.output in self.cones[output]]

    def _promise(self, failure: tuple[Trial, str]) -> tuple[bool, int, bool, bool, int]:
        """Numbers say more than exceptions, early outputs explain late ones, and clear ones shrink best."""
        trial, root = failure
        robust = any(f.name == trial.case.family and f.level == "robust" for f in self.method.families)
        faint = max(f.measure.ratio for f in trial.failures if f.output == root) < THRESHOLD**2
        return _raised(trial, root), self.order.index(root), faint, robust, max(trial.case.X.size, 70)

    def after(self, change: Change, trial: Trial) -> Trial | None:
        """None if the case lacks the trait."""
        key = (trial.case, change.name)
        if key not in self._after:
            case = change.apply(trial.case)
            case = case and self.method.mended(case)
            changed = self.examiner.trial(case) if case else None
            if case and case.X.size > LARGE:
                return changed
            self._after[key] = changed
        return self._after[key]

    def cured(self, change: Change, trial: Trial, output: str) -> bool:
        changed = self.after(change, trial)
        if not changed or changed.fit.result.problems.keys() & {output, "fit"}:
            return False
        measured = any(failure.output == output and not failure.note for failure in trial.failures)
        judged = any(j.output == output for j in changed.judgements) or not (
            measured or output in trial.fit.outputs
        )
        judged = judged and (output in changed.fit.outputs or output not in self.method.outputs)
        return judged and not any(failure.output == output for failure in changed.failures)

    def owner(self, trial: Trial, root: str, causes: Sequence[Cause] | None = None) -> Cause | None:
        """A cause explains a failure if each of its cures leaves no more than other causes explain."""
        for cause in self.causes if causes is None else causes:
            others = [other for other in self.causes if other is not cause]
            for signature in cause.signatures:
                if not signature.cures and not _spreads(cause, signature.output, trial, root):
                    continue
                if root in self.cones[signature.output] and self._all_cure(
                    signature.cures, trial, root, others
                ):
                    return cause
            if _raised(trial, root):
                symptoms = [c.name for c in self.method.changes if c.symptom_of == cause.output]
                if any(
                    self._all_cure([name], trial, root, self.causes, "model.completes") for name in symptoms
                ):
                    return cause
        return None

    def _all_cure(
        self, cures: list[str], trial: Trial, root: str, others: list[Cause], clause: str = ""
    ) -> bool:
        for name in cures:
            changed = self.after(self.changes[name], trial)
            if changed is None:
                return False
            remains = any(f.output == root and clause in ("", f.clause) for f in changed.failures)
            if remains and not any(
                self.owner(changed, root, [other]) for other in others if self._new(other, name)
            ):
                return False
        return True

    @staticmethod
    def _new(cause: Cause, cure: str) -> bool:
        return all(cure not in signature.cures for signature in cause.signatures)

    def _unexplained(self, queue: list[tuple[Trial, str]]) -> list[tuple[Trial, str]]:
        """Cures are tried on one of each group of like failures, but on all that a baseline would excuse."""
        rest: list[tuple[Trial, str]] = []
        owners: dict[tuple[str, str, str], Cause | None] = {}
        for trial, root in queue:
            group = (trial.case.family, root, next(f.clause for f in trial.failures if f.output == root))
            owner = owners.get(group)
            if not owner or owner.known or not self._has_traits(trial, owner):
                owner = owners[group] = self.owner(trial, root)
            (owner.failures if owner else rest).append((trial, root))
        return rest

    def _has_traits(self, trial: Trial, cause: Cause) -> bool:
        return all(self.changes[name].apply(trial.case) for name in cause.cures)

    def _investigate(self, queue: list[tuple[Trial, str]]) -> list[tuple[Trial, str]]:
        (trial, root), rest = queue[0], queue[1:]
        plain = self._simplified(trial, root)
        cures = [change for change in self.method.changes if self.cured(change, plain, root)]
        witness = self._shrunk(plain, root, cures)
        if owner := self.owner(witness, root):
            names = [change.name for change in cures]
            if not names or set(names) & set(owner.cures):
                return self._merge(
                    owner, Cause(witness, [Signature(root, names)] * bool(names)), queue[0], rest
                )
            witness = self._shrunk(plain, root, cures, lambda candidate: not self.owner(candidate, root))
        confirmed = self._confirmed(witness, root) or self._confirmed(plain, root)
        if not confirmed:
            return rest
        names = [c.name for c in cures if self._cures_too(c, confirmed, root)]
        cause = Cause(confirmed, [Signature(root, names)], failures=[queue[0]])
        self.causes.append(cause)
        rest = self._unexplained(rest)
        further = [plain, *(other for other, output in cause.failures if output == root)]
        cause.diagnosis = diagnose(self.examiner, confirmed, root, names, further)
        for place, old in enumerate(self.causes[:-1]):
            if self._same(old, cause):
                self.causes.pop()
                old.absorb(cause)
                break
            if not old.known and not old.diagnosis.mistake and self._same(cause, old):
                self.causes[place] = self.causes.pop()
                cause.absorb(old)
                break
        return rest

    def _cures_too(self, change: Change, witness: Trial, root: str) -> bool:
        first = next(
            output
            for output in self.roots(witness)
            if output in self.cones[root] or root in self.cones[output]
        )
        return self.cured(change, witness, first)

    def _merge(
        self, owner: Cause, alias: Cause, failure: tuple[Trial, str], rest: list[tuple[Trial, str]]
    ) -> list[tuple[Trial, str]]:
        owner.failures.append(failure)
        owner.absorb(alias)
        return self._unexplained(rest)

    def _same(self, old: Cause, new: Cause) -> bool:
        """Whether two causes are one fault in two guises. A known failure excuses less readily."""
        members = {
            self.method.outputs[c.output].member if c.output in self.method.outputs else c for c in (old, new)
        }
        if self.method.separable and not old.known and len(members) == 1:
            return True
        if self.method.separable and new.output not in self.cones[old.output]:
            return False
        if old.diagnosis.mistake and new.diagnosis.mistake:
            return old.diagnosis.mistake == new.diagnosis.mistake and (
                not old.known or self._nested(old, new)
            )
        if old.known and old.diagnosis.mistake and not old.diagnosis.match:
            further = [trial for trial, root in old.failures if root == old.output]
            old.diagnosis = replace(
                old.diagnosis,
                match=diagnose(self.examiner, old.witness, old.output, old.cures, further).match,
            )
        match = old.diagnosis.match
        if (
            match
            and (match.guess.mistake.noisy or self._has_traits(new.witness, old))
            and match.spoils(self.examiner, new.witness, new.output)
        ):
            return True
        related = new.output in self.cones[old.output] or old.output in self.cones[new.output]
        if old.output == new.output == "input" or (related and _large_axes(old) & _large_axes(new)):
            return (
                not any(self.changes[name].specific for name in {*old.cures} ^ {*new.cures})
                or old.output == "input"
            )
        shared = [self.changes[name] for name in set(old.cures) & set(new.cures)]
        if old.known:
            return related and bool(shared) and self._nested(old, new)
        return any(change.specific or (related and not change.resizes and change.advice) for change in shared)

    @staticmethod
    def _nested(old: Cause, new: Cause) -> bool:
        return any({*s.cures} <= {*new.cures} or {*new.cures} <= {*s.cures} for s in old.signatures)

    def _simplified(self, trial: Trial, root: str) -> Trial:
        """Without every trait that the failure can do without."""
        large = trial.case.X.size > LARGE
        for change in sorted(self.method.changes, key=lambda change: large and not change.resizes):
            changed = self.after(change, trial) if change.simplifies else None
            if changed and root in self.roots(changed) and not self.owner(changed, root):
                trial = changed
        return trial

    def _shrunk(
        self, trial: Trial, root: str, cures: list[Change], also: Callable[[Trial], bool] = lambda trial: True
    ) -> Trial:
        """The failing clause and the traits behind it are pinned, or it could drift to another fault."""
        hazards = trial.fit.hazards()
        traits = [change for change in cures if change.specific]

        def attempt_for(failures: list[Judgement]) -> Callable[[Case], Trial | None]:
            clauses = {(failure.clause, failure.output) for failure in failures}
            least = min(2 * THRESHOLD, max(failure.measure.ratio for failure in failures))

            def attempt(case: Case) -> Trial | None:
                mended = self.method.mended(case)
                if not mended or not all(change.apply(mended) for change in traits):
                    return None
                new = self.examiner.trial(mended)
                if new and any(
                    (f.clause, f.output) in clauses and f.measure.ratio >= least for f in new.failures
                ):
                    return new if new.fit.hazards() <= hazards and also(new) else None
                return None

            return attempt

        witness = shrink(
            trial, attempt_for([failure for failure in trial.failures if failure.output == root])
        )
        if witness.case.X.size > TINY and traits:
            # A later output may show the same fault on less data: a variance needs only one column.
            smaller = shrink(witness, attempt_for(self.wrong(witness, root)))
            if all(self._cures_too(change, smaller, root) for change in traits):
                return smaller
        return witness

    def _confirmed(self, trial: Trial, root: str) -> Trial | None:
        exact = self.examiner.judge(trial.case, trial.fit.result, exact=True)
        return exact if self.wrong(exact, root) else None

    def _file_as_it_stands(self, trial: Trial, root: str) -> None:
        """With no time left to try cures, the output alone must tell causes apart."""
        fresh = (c for c in self.causes if not c.known and (c.output != "fit" or _raised(trial, root)))
        cause = next((c for c in fresh if root in self.cones[c.output]), None)
        if cause is None:
            if not (confirmed := self._confirmed(trial, root)):
                return
            self.causes.append(cause := Cause(confirmed, [Signature(root, [])]))
        cause.failures.append((trial, root))

    def _reproduce(self) -> None:
        """A witness that failed through state left by other cases gets that state as part of it."""
        fresh = [
            c
            for c in self.causes
            if not c.known and not any(p.fatal for p in c.witness.fit.result.problems.values())
        ]
        if not fresh or self.examiner.spent or not self.examiner.target.forget():
            return
        for cause in fresh:
            case = cause.witness.case
            other = companion(case, larger=False)
            for cures, candidate in (
                ([], case),
                (["instances"], case.but(other=other)),
                (["refit"], case.but(earlier=other)),
            ):
                trial = self.examiner.trial(candidate) if self.examiner.can_take(candidate) else None
                if trial and self.wrong(trial, cause.output):
                    if cures:
                        cause.witness = self._confirmed(trial, cause.output) or trial
                        cause.signatures.insert(0, Signature(cause.output, cures))
                        cause.diagnosis = diagnose(self.examiner, cause.witness, cause.output, cures, [])
                    break
            else:
                cause.reproducible = self.examiner.spent


def _raised(trial: Trial, output: str) -> bool:
    return any(failure.output == output and failure.clause == "model.completes" for failure in trial.failures)


def _spreads(cause: Cause, output: str, trial: Trial, root: str) -> bool:
    """Whether a fault in `output` that nothing cures can be what shows at `root`, though `output` passes."""
    if output == "fit" or _raised(trial, root):
        return _raised(trial, root) and (output in ("fit", root) or bool(cause.witness.fit.misshapen))
    faint = max(failure.measure.ratio for failure in trial.failures if failure.output == root) < THRESHOLD**3
    return root == output or faint or trial.case.d == 1 or trial.case.n == 2


def _large_axes(cause: Cause) -> set[int]:
    return {axis for axis, size in enumerate(cause.witness.case.X.shape) if size > 64}
