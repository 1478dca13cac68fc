"""Judges a module that defines any of the reference's functions, one function at a time."""
