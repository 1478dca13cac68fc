"""What can be learnt of one failure: its earliest wrong output, what cures it, and how small it gets."""

from collections.abc import Callable

from subspec.engine.runner import Runner
from subspec.properties.core.case import Case
from subspec.properties.core.comparison import Comparison
from subspec.properties.core.conventions import Conventions
from subspec.properties.core.edits import Edit
from subspec.properties.core.measure import THRESHOLD
from subspec.properties.core.method import Judgement, Trial
from subspec.properties.core.traits import LARGE
from subspec.triage.shrink import shrink
from subspec.triage.size import PLAIN_TO_SEE, relative_error

TINY = 12
"""A witness of this many numbers is small enough."""
SECOND_FIT = "second-fit"
"""The edit that cures a target whose fits differ by chance."""


class Experiments:
    """Edits failing cases and runs them again. It remembers each result, as judged by its one runner."""

    def __init__(self, runner: Runner):
        self.runner, self.method = runner, runner.method
        self.edits = {edit.name: edit for edit in self.method.edits}
        self.order = ["input", "fit", "state", *self.method.outputs]
        self.dependents = {name: self.method.dependents(name) for name in self.order}
        self._after: dict[tuple[Case, str], Trial | None] = {}
        self._errors: dict[tuple[Comparison, str], float | None] = {}
        self._roots: dict[tuple[tuple[str, str, bool], ...], list[str]] = {}

    def roots(self, trial: Trial) -> list[str]:
        """The wrong outputs that no earlier one explains."""
        key = tuple([(failure.clause, failure.output, not failure.note) for failure in trial.failures])
        if key not in self._roots:
            self._roots[key] = self._roots_of(trial)
        return self._roots[key]

    def _roots_of(self, trial: Trial) -> list[str]:
        wrong = {failure.output for failure in trial.failures}
        malformed = {failure.output for failure in trial.failures if failure.note}
        # A wrong number makes no later call raise.
        earlier = {o: (malformed if raised(trial, o) else wrong) - {o} for o in wrong}
        return [o for o in self.order if o in wrong and not any(o in self.dependents[p] for p in earlier[o])]

    def wrong(self, trial: Trial, output: str) -> list[Judgement]:
        """The failures of the output, and of those that depend on it."""
        return [failure for failure in trial.failures if failure.output in self.dependents[output]]

    def error(self, trial: Trial, output: str) -> float | None:
        """The relative error in an output, where that is a wrong number."""
        key = (trial.comparison, output)
        if key not in self._errors:
            self._errors[key] = relative_error(trial, output)
        return self._errors[key]

    def after(self, edit: Edit, trial: Trial) -> Trial | None:
        """The trial of the edited case, or None if the case lacks the trait."""
        key = (trial.case, edit.name)
        if key not in self._after:
            case = edit.apply(trial.case)
            case = case and self.method.repaired(case)
            changed = self.runner.trial(case) if case else None
            if case and case.X.size > LARGE:
                return changed
            self._after[key] = changed
        return self._after[key]

    def cured(self, edit: Edit, trial: Trial, output: str) -> bool:
        """Whether the output is right once the case is edited."""
        changed = self.after(edit, trial)
        if not changed or changed.result.problems.keys() & {output, "fit"}:
            return False
        if any(failure.output == output for failure in changed.failures):
            return False
        if output in self.method.outputs and output not in changed.comparison.outputs:
            return False
        # A wrong number is cured only if it was judged again, and has not merely become undecidable.
        was_measured = any(failure.output == output and not failure.note for failure in trial.failures)
        was_a_number = was_measured or output in trial.comparison.outputs
        return not was_a_number or any(judgement.output == output for judgement in changed.judgements)

    def cures(self, trial: Trial, output: str) -> list[Edit]:
        """The edits that cure it. Where two fits differ by chance, any other edit would cure it by luck."""
        second_fit = self.edits.get(SECOND_FIT)
        if second_fit and output == "state" and self.cured(second_fit, trial, output):
            return [second_fit]
        return [edit for edit in self.method.edits if self.cured(edit, trial, output)]

    def cures_too(self, edit: Edit, witness: Trial, root: str) -> bool:
        """Whether an edit that cured the failure also cures its shrunk witness."""
        related = (o for o in self.roots(witness) if o in self.dependents[root] or root in self.dependents[o])
        return self.cured(edit, witness, next(related, None) or self.shown(witness, root))

    def shown(self, witness: Trial, root: str) -> str:
        """Where a witness shows the fault: at the root, or after shrinking perhaps only in a later output."""
        return min((failure.output for failure in self.wrong(witness, root)), key=self.order.index)

    def has_traits(self, trial: Trial, cures: list[str]) -> bool:
        return all(self.edits[name].apply(trial.case) for name in cures)

    def fails_alike(self, trial: Trial, edited: Trial, root: str, is_large: bool) -> bool:
        """Whether the edited trial can stand for the other. Only the loss of a hazard may hide its error."""
        if root not in self.roots(edited) or origin(edited, root) != origin(trial, root):
            return False
        before, after = trial.comparison.hazards(), edited.comparison.hazards()
        if is_large or after != before:
            return is_large or after < before
        error = self.error(edited, root)
        return error is None or error >= self._least_visible(trial, root)

    def _least_visible(self, trial: Trial, root: str) -> float:
        return min(PLAIN_TO_SEE, (self.error(trial, root) or 0) / 4)

    def shrunk(
        self, trial: Trial, root: str, cures: list[Edit], also: Callable[[Trial], bool] = lambda trial: True
    ) -> Trial:
        """A smaller trial that breaks the same clause and keeps the same traits, so it shows the same
        fault. Its error stays plain to see, or about as large as it was.
        """
        visible = self._least_visible(trial, root)
        hazards, seconds = trial.comparison.hazards(), self.runner.profile.call_seconds or 0
        traits, rivals = [edit for edit in cures if edit.specific], self._rival_guesses(trial, root)

        def attempt_for(failures: list[Judgement]) -> Callable[[Case], Trial | None]:
            clauses = {(failure.clause, failure.output) for failure in failures}
            least = min(2 * THRESHOLD, max(failure.measure.ratio for failure in failures))

            def attempt(case: Case) -> Trial | None:
                repaired = self.method.repaired(case)
                if not repaired or not all(edit.apply(repaired) for edit in traits):
                    return None
                new = self.runner.trial(repaired)
                if new is None:
                    return None
                fails = any(
                    (f.clause, f.output) in clauses and f.measure.ratio >= least for f in new.failures
                )
                is_alike = fails and origin(trial, root) in (None, *origins(new))
                if not (is_alike and new.comparison.hazards() <= hazards):
                    return None
                if any(not self.wrong(self.runner.judge_again(new, rival), root) for rival in rivals):
                    return None
                error = relative_error(new, self.shown(new, root)) if visible else None
                return new if (error is None or error >= visible) and also(new) else None

            return attempt

        witness = shrink(
            trial, attempt_for([failure for failure in trial.failures if failure.output == root]), seconds
        )
        if witness.case.X.size > TINY and traits:
            # A later output may show the same fault on less data: a variance needs only one column.
            smaller = shrink(witness, attempt_for(self.wrong(witness, root)), seconds)
            if all(self.cures_too(edit, smaller, root) for edit in traits):
                return smaller
        return witness

    def _rival_guesses(self, trial: Trial, root: str) -> list[Conventions]:
        """The other choices of a guessed convention that change the error. A witness fails under each.

        While a convention is in doubt there are none, as a witness that passes under a choice settles it.
        """
        profile = self.runner.profile
        if profile.doubtful:
            return []

        def errors(judged: Trial) -> list[float]:
            return [failure.measure.ratio for failure in judged.failures if failure.output == root]

        guessed = (c for group in profile.open_groups() for c in group if c.name not in profile.detected)
        rivals = ({each.name: choice} for each in guessed if not each.under for choice in each.choices)
        return [r for r in rivals if errors(self.runner.judge_again(trial, r)) not in ([], errors(trial))]

    def confirmed(self, trial: Trial, root: str) -> Trial | None:
        """The trial judged in exact arithmetic, or None if it is no longer wrong."""
        exact = self.runner.judge_again(trial, exact=True)
        return exact if self.wrong(exact, root) else None


def raised(trial: Trial, output: str) -> bool:
    return any(failure.output == output and failure.clause == "model.completes" for failure in trial.failures)


def not_fitted(trial: Trial) -> bool:
    """Whether the fit itself raised, be it through fit or fit_transform."""
    return bool(trial.result.problems) and not trial.result.outputs


def origin(trial: Trial, output: str) -> str | None:
    """The type and place of the exception in that output, or None if it did not raise."""
    problem = trial.result.problems.get(output)
    return problem.origin if problem and raised(trial, output) else None


def origins(trial: Trial) -> set[str]:
    return {problem.origin for problem in trial.result.problems.values()}
