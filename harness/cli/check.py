"""`subspec check`."""

import ast
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subspec.errors import UsageError

if TYPE_CHECKING:
    from subspec.report import Report


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key.strip(), value.strip()


def _value(text: str) -> Any:
    """A Python literal, true, false or null, or else the text itself."""
    try:
        return ast.literal_eval({"true": "True", "false": "False", "null": "None"}.get(text, text))
    except (ValueError, SyntaxError):
        return text


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("check", help="judge an implementation")
    parser.set_defaults(run=_check)
    add = parser.add_argument
    add(
        "target",
        nargs="?",
        metavar="TARGET",
        help="module:Name, file.py:Name, formulas, an adapter, or reference",
    )
    add("--method", metavar="NAME", help="pca, lda, formulas, ...; by default it is recognised")
    add(
        "--set",
        action="append",
        default=[],
        type=_pair,
        metavar="KEY=VALUE",
        help="passed to the implementation",
    )
    add("--declare", action="append", default=[], type=_pair, metavar="KEY=VALUE", help="a convention")
    add("--command", metavar="CMD", help="judge a process that speaks the protocol")
    add("--python", metavar="PATH", help="run TARGET under this interpreter")
    add("--level", choices=["core", "robust"], default="robust", help="core leaves out the robust families")
    add("--seed", type=int, default=0, metavar="N", help="try other cases")
    add("--cases", type=int, metavar="N", help="how many cases to try")
    add("--budget", type=float, metavar="SECONDS", help="for searching and shrinking together")
    add("--timeout", type=float, default=30.0, metavar="SECONDS", help="for one call (default 30)")
    add("--large", action="store_true", help="add cases up to 1,000,000×50 and 100×20,000")
    add("--case", type=Path, metavar="FILE", help="judge only a saved report or case, or .npy or .npz data")
    add("--results", type=Path, metavar="FILE", help="judge replies to the test vectors, computed elsewhere")
    add("--json", type=Path, metavar="FILE", help="write the report as JSON")


def _judged(arguments: Namespace) -> "Report":
    from subspec.given import given
    from subspec.run import Options, judge_all
    from subspec.subject import Subject

    settings = {key: _value(text) for key, text in arguments.set}
    declared = dict(arguments.declare)
    subject = Subject(
        arguments.target, arguments.method, settings, declared, arguments.command, arguments.python
    )
    cases = arguments.case and given(arguments.case)
    options = Options(
        arguments.level,
        arguments.seed,
        arguments.cases,
        arguments.budget,
        arguments.timeout,
        arguments.large,
        cases,
    )
    if arguments.results:
        from subspec.vectors import judge_results

        return judge_results(arguments.results, subject, options)
    if not (arguments.target or arguments.command):
        raise UsageError("name a target, such as my_module:MyPCA, or give --command")
    return judge_all([subject], options)


def _check(arguments: Namespace) -> int:
    from subspec import terminal
    from subspec.report import report_of
    from subspec.wording import LAST_REPORT

    try:
        report = _judged(arguments)
    except UsageError as error:
        if arguments.json:
            arguments.json.write_text(report_of([], str(error)).to_json(), "utf-8")
        raise
    replay = str(arguments.case or LAST_REPORT)
    if report.findings and not arguments.case:
        Path(LAST_REPORT).parent.mkdir(exist_ok=True)
        Path(LAST_REPORT).with_name(".gitignore").write_text("*\n")
        Path(LAST_REPORT).write_text(report.to_json(), "utf-8")
    terminal.show(report, replay)
    if arguments.json:
        arguments.json.write_text(report.to_json(), "utf-8")
    return report.exit_status
