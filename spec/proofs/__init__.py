"""Proofs of the clauses.

`terms` states a formula, `rewriting` proves it for all sizes, `evaluation` gives it a value, and
`claims` ties them to clause ids. Every module in this folder is searched for `@proves`.
"""
