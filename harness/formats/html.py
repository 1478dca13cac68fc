"""One self-contained page."""

import html

from subspec.report import Report


def render(report: Report) -> str:
    return (
        f'<!doctype html><meta charset="utf-8"><title>subspec</title><pre>{html.escape(str(report))}</pre>\n'
    )
