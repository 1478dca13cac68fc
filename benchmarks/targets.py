"""Plain NumPy implementations to time, each with variants that have one common fault."""

import numpy as np


class PCA:
    def __init__(self, n_components):
        self.k = n_components

    def decompose(self, X):
        return np.linalg.svd(X - self.mean_, full_matrices=False)[1:]

    def fit(self, X):
        X = np.asarray(X, float)
        self.mean_ = X.mean(axis=0)
        singular, axes = self.decompose(X)
        self.components_, self.singular_values_ = axes[: self.k], singular[: self.k]
        self.explained_variance_ = self.singular_values_**2 / (len(X) - 1)
        self.explained_variance_ratio_ = self.singular_values_**2 / (singular**2).sum()
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def fit_transform(self, X):
        return self.fit(X).transform(X)

    def inverse_transform(self, Z):
        return Z @ self.components_ + self.mean_


class UncentredPCA(PCA):
    def decompose(self, X):
        return np.linalg.svd(X, full_matrices=False)[1:]


class AscendingPCA(PCA):
    def decompose(self, X):
        return [part[::-1] for part in super().decompose(X)]


class KeptRatioPCA(PCA):
    def fit(self, X):
        super().fit(X).explained_variance_ratio_ /= self.explained_variance_ratio_.sum()
        return self


class OnePassPCA(PCA):
    def decompose(self, X):
        values, vectors = np.linalg.eigh(X.T @ X - len(X) * np.outer(self.mean_, self.mean_))
        return np.sqrt(np.maximum(values[::-1], 0)), vectors.T[::-1]


class LDA:
    def __init__(self, n_components):
        self.k = n_components

    def between(self, sizes):
        gaps = self.means_ - self.mean
        return gaps.T * sizes @ gaps

    def solve(self, Sb, Sw):
        whiten = np.linalg.inv(np.linalg.cholesky(Sw)).T
        values, vectors = np.linalg.eigh(whiten.T @ Sb @ whiten)
        return values, whiten @ vectors

    def fit(self, X, y):
        X = np.asarray(X, float)
        _, index, sizes = np.unique(y, return_inverse=True, return_counts=True)
        self.mean, self.means_ = (
            X.mean(axis=0),
            np.array([X[index == j].mean(axis=0) for j in range(len(sizes))]),
        )
        residuals = X - self.means_[index]
        values, vectors = self.solve(self.between(sizes), residuals.T @ residuals)
        self.scalings_ = vectors[:, ::-1][:, : self.k]
        self.explained_variance_ratio_ = values[::-1][: self.k] / values.sum()
        return self

    def transform(self, X):
        return (X - self.mean) @ self.scalings_


class UnweightedLDA(LDA):
    def between(self, sizes):
        return super().between(np.ones(len(sizes)))


class SymmetricSolverLDA(LDA):
    def solve(self, Sb, Sw):
        return np.linalg.eigh(np.linalg.solve(Sw, Sb))
