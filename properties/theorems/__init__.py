"""Each theorem as a Hypothesis property of the reference functions.

A property binds the symbols of the theorem's proof to those functions' outputs on drawn data, so the
identity is stated once. Every module in this folder is searched for `@theorem`.
"""
