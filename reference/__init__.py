"""One small function for each formula of the specification, and thin estimators made of them.

Samples are rows. The functions take NumPy arrays, and the purely algebraic ones also take object
arrays of SymPy expressions. The estimators take anything array-like, and validate it.
"""

from subspec.reference.centering import center, centering_matrix, mean
from subspec.reference.clauses import implements
from subspec.reference.decompositions import eigenpairs, svd, svd_from_eigen, truncate, whitener
from subspec.reference.estimators import LDA, PCA
from subspec.reference.fisher import (
    fisher_criterion,
    fisher_direction,
    fisher_gradient,
    mean_difference,
    two_class_between,
)
from subspec.reference.lda import (
    determinant_criterion,
    gaussian_posterior,
    generalized_eigenpairs,
    lda_fit,
    lda_transform,
    log_likelihood_ratio,
)
from subspec.reference.moments import (
    covariance,
    gram_matrix,
    pair_covariance,
    projected_variance,
    unbiased_covariance,
    variance,
)
from subspec.reference.pca import (
    lagrangian,
    lagrangian_gradient,
    pca_eigen,
    pca_gram,
    pca_reconstruct,
    pca_svd,
    pca_transform,
    principal_coordinates,
    reconstruction_error,
    retained_variance,
    whiten,
)
from subspec.reference.ratios import components_for, explained_variance, information_ratio, signal_to_noise
from subspec.reference.scaling import column_ranges, minmax_scale, range_scale, standardize, unscale
from subspec.reference.scatter import (
    between_scatter,
    class_means,
    class_projector,
    class_sizes,
    total_scatter,
    within_scatter,
)
from subspec.reference.summary import Summary, merge, summarize
from subspec.reference.vectors import (
    coordinates,
    expand,
    inner_product,
    quadratic_gradient,
    scalar_projection,
    vector_projection,
)

__all__ = [
    "LDA",
    "PCA",
    "Summary",
    "between_scatter",
    "center",
    "centering_matrix",
    "class_means",
    "class_projector",
    "class_sizes",
    "column_ranges",
    "components_for",
    "coordinates",
    "covariance",
    "determinant_criterion",
    "eigenpairs",
    "expand",
    "explained_variance",
    "fisher_criterion",
    "fisher_direction",
    "fisher_gradient",
    "gaussian_posterior",
    "generalized_eigenpairs",
    "gram_matrix",
    "implements",
    "information_ratio",
    "inner_product",
    "lagrangian",
    "lagrangian_gradient",
    "lda_fit",
    "lda_transform",
    "log_likelihood_ratio",
    "mean",
    "mean_difference",
    "merge",
    "minmax_scale",
    "pair_covariance",
    "pca_eigen",
    "pca_gram",
    "pca_reconstruct",
    "pca_svd",
    "pca_transform",
    "principal_coordinates",
    "projected_variance",
    "quadratic_gradient",
    "range_scale",
    "reconstruction_error",
    "retained_variance",
    "scalar_projection",
    "signal_to_noise",
    "standardize",
    "summarize",
    "svd",
    "svd_from_eigen",
    "total_scatter",
    "truncate",
    "two_class_between",
    "unbiased_covariance",
    "unscale",
    "variance",
    "vector_projection",
    "whiten",
    "whitener",
    "within_scatter",
]
