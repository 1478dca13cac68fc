"""PCA: `cases()` is a Hypothesis strategy, and `judge(case, outputs)` applies every clause."""

from subspec.properties.pca.method import METHOD

cases, judge = METHOD.cases, METHOD.judge
