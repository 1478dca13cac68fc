"""Properties: each formula for a further output agrees with another route to the same thing."""

import numpy as np
import scipy.special
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.covariance import ledoit_wolf_shrinkage
from test_reference_domains import problems, quick

from subspec import reference as r


def close(got, right):
    assert_allclose(got, right, rtol=1e-7, atol=1e-9, strict=True)


@quick
@given(problems(), st.data())
def test_the_probabilistic_model_keeps_k_eigenvalues_and_levels_the_rest(problem, data):
    X, _ = problem
    values, W = r.pca_eigen(X)
    k = data.draw(st.integers(1, len(values)))
    noise = r.noise_variance(values, k)
    C = r.model_covariance(W[:, :k], values[:k], noise)
    close(noise * max(len(values) - k, 1), values[k:].sum())
    close(C @ W, W * np.r_[values[:k], np.full(len(values) - k, noise)])
    close(r.log_likelihoods(X, r.mean(X), C), scipy.stats.multivariate_normal(r.mean(X), C).logpdf(X))


@quick
@given(problems())
def test_loadings_and_distances_of_all_components_follow_from_the_covariance(problem):
    X, _ = problem
    (values, W), S, Xc, d = r.pca_eigen(X), r.covariance(X), r.center(X), X.shape[1]
    close(r.loadings(W, values) @ r.loadings(W, values).T, S)
    close(r.score_correlations(W, values, S.diagonal()), np.corrcoef(X.T, (Xc @ W).T)[:d, d:])
    close(r.contributions(W) @ values, S.diagonal())
    close(r.t_squared(Xc @ W, values), np.diag(Xc @ np.linalg.inv(S) @ Xc.T))


@quick
@given(problems(), st.floats(0, 1))
def test_shrinking_keeps_the_trace_and_scales_the_rest(problem, share):
    S = r.covariance(problem[0])
    shrunk, diagonal = r.shrunk_covariance(S, share), r.shrunk_covariance(S, share, towards_diagonal=True)
    values = np.linalg.eigvalsh(S)
    close(np.linalg.eigvalsh(shrunk), values + share * (values.mean() - values))
    close(diagonal, S * np.where(np.eye(len(S)), 1, 1 - share))


@quick
@given(problems(), st.sampled_from([1, 4]))
def test_the_share_of_ledoit_and_wolf_is_that_of_scikit_learn(problem, steepness):
    Xc = r.center(problem[0]) * steepness ** np.arange(problem[0].shape[1])
    close(r.ledoit_wolf_share(Xc), float(ledoit_wolf_shrinkage(Xc, assume_centered=True)))


@quick
@given(problems())
def test_the_linear_form_gives_the_posterior(problem):
    X, y = problem
    means, C, priors = r.class_means(X, y), r.within_scatter(X, y), np.bincount(y) / len(y)
    coefficients, intercepts = r.linear_form(means, C, priors)
    posterior = scipy.special.softmax(X @ coefficients.T + intercepts, axis=1)
    close(posterior, r.gaussian_posterior(X, means, C, priors))
    close(coefficients @ C, means)


@quick
@given(problems(), st.sampled_from([1e-9, 1, 1e9]))
def test_a_repeated_column_changes_no_discriminant_inside_the_range(problem, unit):
    X, y = problem
    twice = unit * np.c_[X, X[:, 0]]
    Sb, Sw = r.between_scatter(twice, y), r.within_scatter(twice, y)
    inside, null = r.range_and_null_space(Sw)
    close(np.abs(null[[0, -1]]), np.full((2, 1), 0.5**0.5))
    gamma, V = r.eigenpairs_inside(Sb, Sw, inside)
    close(gamma, r.generalized_eigenpairs(r.between_scatter(X, y), r.within_scatter(X, y))[0])
    close(V.T @ Sb @ V, np.diag(gamma))


def test_the_null_space_begins_at_d_roundings_of_the_largest_eigenvalue():
    limit = 4 * np.finfo(float).eps * 8
    inside, null = r.range_and_null_space(np.diag([8, 1, 1.01 * limit, limit]))
    assert (inside.shape, null.shape) == ((4, 3), (4, 1))
