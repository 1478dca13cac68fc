"""Classifiers that stray from Bayes' rule for Gaussian classes with one covariance."""

import numpy as np

from exam.base import Classifier, softmax


class PriorsAreIgnored(Classifier):
    """Takes the classes for equally likely."""

    def priors(self):
        return np.ones(len(self.counts))


class PriorsAreNotLogged(Classifier):
    """Adds the priors to the log-likelihoods, not their logarithms."""

    def priors(self):
        return np.exp(super().priors())


class PredictIgnoresPriors(Classifier):
    """predict_proba is right, but predict takes the likeliest class without its prior."""

    def predict(self, X):
        return self.classes_[self.log_likelihoods(self.read(X)).argmax(axis=1)]


class PosteriorLacksHalf(Classifier):
    """Leaves the factor 1/2 out of the Gaussian exponent."""

    def log_likelihoods(self, X):
        return 2 * super().log_likelihoods(X)


class PosteriorIsOneAgainstRest(Classifier):
    """Normalises a logistic function of each class's score, where Bayes' rule is a softmax."""

    def predict_proba(self, X):
        odds = super().predict_proba(X)
        weights = odds / (1 + odds)
        return weights / weights.sum(axis=1, keepdims=True)


class PosteriorUnderflows(Classifier):
    """Divides densities by their sum, which is 0/0 far from every class."""

    def predict_proba(self, X):
        densities = np.exp(self.logits(X))
        with np.errstate(invalid="ignore"):
            return densities / densities.sum(axis=1, keepdims=True)


class PosteriorIsClipped(Classifier):
    """Keeps every probability at 1e-7 or more."""

    def predict_proba(self, X):
        return np.maximum(super().predict_proba(X), 1e-7)


class PosteriorIsSlightlyOff(Classifier):
    """The probabilities sum to one, but come from logits too large by a relative 1e-9."""

    def predict_proba(self, X):
        return softmax(self.logits(X) * (1 + 1e-9))


class PosteriorFollowsFirstAppearance(Classifier):
    """Orders the columns of predict_proba by first appearance, while classes_ is sorted."""

    def amend(self, X, y):
        self.order = np.argsort(np.unique(y, return_index=True)[1])

    def predict_proba(self, X):
        return super().predict_proba(X)[:, self.order]


class TwoClassPosteriorIsOneColumn(Classifier):
    """With two classes, gives the second's probability alone."""

    def predict_proba(self, X):
        P = super().predict_proba(X)
        return P[:, 1] if len(self.classes_) == 2 else P


class PredictGivesIndices(Classifier):
    """predict gives the position of the class, not its label."""

    def predict(self, X):
        return self.logits(X).argmax(axis=1)


class CovariancesArePooledEqually(Classifier):
    """Averages the classes' covariances without weighting them by size."""

    def residuals(self, X, codes):
        return super().residuals(X, codes) * np.sqrt(self.counts.mean() / self.counts[codes, None])


class CovarianceIsTotal(Classifier):
    """Uses the total covariance for the pooled one."""

    def residuals(self, X, codes):
        return X - self.centre


class CovarianceIsDiagonal(Classifier):
    """Ignores the correlations between columns."""

    def whitener(self, within):
        return np.diag(1 / np.linalg.norm(within, axis=0))


class InterceptCancels(Classifier):
    """Uses linear functions of the uncentred rows, which cancel at a large offset."""

    def log_likelihoods(self, X):
        rows, means = X[:, self.live] @ self.sphere, self.means_[:, self.live] @ self.sphere
        return rows @ means.T - np.sum(means**2, axis=1) / 2


class PseudoInverseDropsSmallUnits(Classifier):
    """Cuts off the covariance as pinv does, and so loses a column measured in a small unit."""

    def whitener(self, within):
        _, s, Vt = np.linalg.svd(within, full_matrices=False)
        kept = s**2 > 1e-15 * s[0] ** 2
        return Vt[kept].T / s[kept]


class ConstantColumnSwaysPrediction(Classifier):
    """Takes the rounding of a constant column's class means for spread."""

    def varying(self, X):
        return super().varying(X) | np.any(X[0] != self.means_, axis=0)


class RefitKeepsPriors(Classifier):
    """A refit on as many classes keeps the first priors."""

    first_priors = ()

    def amend(self, X, y):
        if len(self.first_priors) != len(self.counts):
            self.first_priors = super().priors()

    def priors(self):
        return self.first_priors


class PredictCentresInput(Classifier):
    """predict centres the caller's array in place."""

    def predict(self, X):
        labels = super().predict(X)
        if X.dtype == float and X.flags.writeable:
            X -= self.centre
        return labels


def predictions_by_nearest_mean(X, y, k, new):
    """Gives only predictions, by Euclidean distance to the class means."""
    model = Classifier().fit(X, y)
    distances = [np.sum((new - mean) ** 2, axis=1) for mean in model.means_]
    return {"predictions": model.classes_[np.argmin(distances, axis=0)]}


def predictions_without_priors(X, y, k, new):
    """Gives only predictions, and takes the classes for equally likely."""
    return {"predictions": PriorsAreIgnored().fit(X, y).predict(new)}
