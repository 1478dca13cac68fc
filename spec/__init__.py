"""The specification: Markdown chapters, and the clauses parsed from them."""

from subspec.spec.parsing import Clause, clauses
from subspec.spec.plain import plain_text

VERSION = "1.0"

__all__ = ["VERSION", "Clause", "clauses", "plain_text"]
