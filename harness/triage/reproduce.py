"""Runs failures again in a fresh process, to tell a fault on the input from one of hidden state."""

from dataclasses import replace

from subspec.engine.runner import Runner
from subspec.properties.core.case import Case
from subspec.properties.core.history import EarlierFit, SecondInstance, companion
from subspec.properties.core.method import Trial
from subspec.report import Signature
from subspec.triage.cause import Cause
from subspec.triage.diagnosis.rules import Diagnosis, diagnose
from subspec.triage.experiments import Experiments

OTHER_FITS = {"instances": SecondInstance, "refit": EarlierFit}
"""The ways in which another fit can leave state behind, by the edit that removes that fit."""


def crash_recurs(runner: Runner, trial: Trial) -> bool:
    """Whether the crash happens again in a fresh process.

    One that died of age would seem cured by any edit.
    """
    runner.target.forget()
    runner.target.start_spare()
    again = runner.trial(trial.case)
    return again is None or again.result.fatal


def reproduced(experiments: Experiments, causes: list[Cause]) -> list[Cause]:
    """The causes, with each new witness tried in a fresh process."""
    fresh = [cause for cause in causes if not cause.known and not cause.witness.result.fatal]
    if not fresh or experiments.runner.spent or not experiments.runner.target.forget():
        return causes
    tried = [_reproduced(experiments, cause) if cause in fresh else cause for cause in causes]
    # A case that only met the state left by the one before it shows no further fault.
    for gained in [cause for cause in tried if cause.reproducible and cause not in causes]:
        stateful = (cause for cause in tried if cause is not gained and OTHER_FITS.keys() & cause.cures)
        if owner := next((c for c in stateful if gained.output in experiments.dependents[c.output]), None):
            owner.failures += gained.failures
            tried.remove(gained)
    return tried


def _afresh(runner: Runner, case: Case) -> Trial | None:
    """The trial in a new process, as the last try may have left just the state that decides it."""
    runner.target.start_spare()
    runner.target.forget()
    return runner.trial(case) if runner.binding.can_run(case) else None


def _cured_by(experiments: Experiments, cause: Cause, witness: Trial, cure: str) -> Cause:
    """The cause with a witness that shows it only after another fit."""
    witness = experiments.confirmed(witness, cause.output) or witness
    signatures = [Signature(cause.output, [cure]), *cause.signatures]
    diagnosis = diagnose(experiments.runner, witness, cause.output, [cure], [])
    return replace(cause, witness=witness, signatures=signatures, diagnosis=diagnosis)


def _reproduced(experiments: Experiments, cause: Cause) -> Cause:
    """The cause as it is if it recurs. If it needs state left by another fit, it is put down to that fit."""
    runner, case, output = experiments.runner, cause.witness.case, cause.output
    if (trial := runner.trial(case)) and experiments.wrong(trial, output):
        for cure, episode in OTHER_FITS.items():
            # State that outlives the instance hides the cure within one process.
            is_hidden = case.episode(episode) and cure not in cause.cures
            if is_hidden and (alone := _afresh(runner, case.without(episode))) and alone.passes(output):
                return _cured_by(experiments, cause, trial, cure)
        return cause
    for cure, episode in OTHER_FITS.items():
        trial = _afresh(runner, case.with_episode(episode(companion(case, larger=False))))
        if trial and experiments.wrong(trial, output):
            return _cured_by(experiments, cause, trial, cure)
    if runner.spent:
        return cause
    return replace(
        cause, reproducible=False, diagnosis=cause.diagnosis if cause.diagnosis.match else Diagnosis()
    )
