"""Shipped adapters for real libraries."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subspec.subject import Subject


def expanded(subject: "Subject") -> "list[Subject]":
    """The subjects that an adapter's name stands for, or none if the target is no such name."""
    return []
