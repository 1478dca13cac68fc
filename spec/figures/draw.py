"""Draws the specification's figures from the reference: python spec/figures/draw.py"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sklearn.datasets import load_digits

from subspec import reference
from subspec.reference.validation import Array

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#555555"


def unit(degrees: float) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def cloud(n: int, spreads: tuple[float, float], degrees: float, seed: int) -> Array:
    turn = np.array([unit(degrees), unit(degrees + 90)])
    return reference.center(np.random.default_rng(seed).normal(size=(n, 2)) * spreads @ turn)


def plane(axes: Axes, reach: float) -> None:
    axes.set(aspect="equal", xlim=(-reach, reach), ylim=(-reach, reach))
    axes.set_axis_off()


def draw_projection(axes: Axes, X: Array, w: Array, title: str) -> None:
    W, mu = w[:, None], reference.mean(X)
    feet = reference.pca_reconstruct(reference.pca_transform(X, mu, W), mu, W)
    axes.axline(tuple(mu), tuple(mu + w), color=GREY, linewidth=0.8)
    axes.add_collection(LineCollection(list(np.stack([X, feet], axis=1)), colors=ORANGE, linewidths=1))
    axes.plot(*X.T, "o", color=GREY, markersize=3.5)
    axes.plot(*feet.T, "o", color=BLUE, markersize=3.5)
    kept, lost = reference.retained_variance(X, W), reference.reconstruction_error(X, W)
    axes.set_title(f"{title}\nvariance {kept:.2f}, error {lost:.2f}")
    plane(axes, 1.1 * np.abs(X).max())


def variance_and_error() -> Figure:
    X = cloud(24, (2.0, 0.75), 35, seed=4)
    w = reference.pca_svd(X)[1][:, 0]
    best = np.degrees(np.arctan2(w[1], w[0])) % 180
    figure, (left, middle, right) = plt.subplots(1, 3, figsize=(9.6, 3.4), layout="constrained")
    draw_projection(left, X, w, "The first principal axis")
    draw_projection(middle, X, unit(best + 60), "A line 60° away")

    angles = np.linspace(-90, 90, 91)
    lines = [unit(best + angle)[:, None] for angle in angles]
    kept = np.array([reference.retained_variance(X, W) for W in lines])
    lost = np.array([reference.reconstruction_error(X, W) for W in lines])
    for curve, colour, label in (kept, BLUE, "variance"), (lost, ORANGE, "error"), (kept + lost, GREY, "sum"):
        right.plot(angles, curve, color=colour)
        offset = (0, -14 if label == "error" else 4)
        right.annotate(label, (0, curve[45]), offset, textcoords="offset points", ha="center", color=colour)
    right.set(
        xlabel="degrees from the first axis", xticks=range(-90, 91, 45), ylim=(0, 1.15 * max(kept + lost))
    )
    right.set_title("Their sum is tr S at every angle")
    return figure


def pca_and_lda() -> Figure:
    up = 1.1 * unit(90)
    X = np.vstack([cloud(100, (2.4, 0.36), 30, seed=1) + up, cloud(100, (2.4, 0.36), 30, seed=2) - up])
    y = np.repeat([0, 1], 100)
    v = reference.fisher_direction(X, y)
    directions = {"PCA": reference.pca_svd(X)[1][:, 0], "LDA": v / np.linalg.norm(v)}
    directions = {name: w * np.sign(w[1]) for name, w in directions.items()}
    figure, panels = plt.subplot_mosaic(
        [["data", "PCA"], ["data", "LDA"]], figsize=(8.4, 3.8), layout="constrained"
    )
    for label, colour, marker in (0, BLUE, "o"), (1, ORANGE, "^"):
        panels["data"].plot(*X[y == label].T, marker, color=colour, markersize=3, alpha=0.7)
        for name, w in directions.items():
            panels[name].hist(X[y == label] @ w, bins=48, range=(-7, 7), color=colour, alpha=0.65)
    for name, w in directions.items():
        reach = 7 if name == "PCA" else 4.5
        panels["data"].plot(*np.outer([-reach, reach], w).T, color=GREY, linewidth=1)
        panels["data"].annotate(name, tuple((reach + 0.7) * w), ha="center", va="center")
        variance, criterion = reference.projected_variance(X, w), reference.fisher_criterion(X, y, w)
        panels[name].set(title=f"{name} scores: variance {variance:.2f}, J = {criterion:.4f}", yticks=[])
        panels[name].spines["left"].set_visible(False)
    plane(panels["data"], 7)
    panels["data"].set_ylim(-5.5, 5.5)
    return figure


def draw_digit(axes: Axes, pixels: Array, title: str, signed: bool = False) -> None:
    reach = np.abs(pixels).max()
    colours = ("RdBu", -reach, reach) if signed else ("gray_r", 0, 16)
    axes.imshow(pixels.reshape(8, 8), colours[0], vmin=colours[1], vmax=colours[2], interpolation="none")
    axes.set(title=title, xticks=[], yticks=[])
    axes.spines[:].set_visible(False)


def eigenfaces() -> Figure:
    images = load_digits().images[:40]
    X = images.reshape(40, -1)
    variances, faces = reference.eigenfaces(images, 39)
    figure, (top, bottom) = plt.subplots(2, 8, figsize=(9.6, 3), layout="constrained")
    draw_digit(top[0], mu := reference.mean(X), "mean")
    for j, axes in enumerate(top[1:]):
        draw_digit(axes, faces[j], f"axis {j + 1}: {variances[j] / variances.sum():.0%}", signed=True)
    draw_digit(bottom[0], X[5], "a digit")
    for k, axes in zip((1, 2, 5, 10, 20, 30, 39), bottom[1:], strict=True):
        W = faces[:k].reshape(k, -1).T
        draw_digit(axes, reference.pca_reconstruct(reference.pca_transform(X[5], mu, W), mu, W), f"k = {k}")
    return figure


def lda_after_pca() -> Figure:
    X, y = load_digits(return_X_y=True)
    seen = np.concatenate([np.flatnonzero(y == digit)[:10] for digit in (3, 5, 8)])
    figure, panels = plt.subplots(1, 2, figsize=(8.4, 3.8), layout="constrained")
    for kept, axes in zip((27, 8), panels, strict=True):
        Z = (X - X[seen].mean(axis=0)) @ reference.lda_after_pca(X[seen], y[seen], kept=kept)[1]
        for digit, colour, marker in (3, BLUE, "o"), (5, ORANGE, "^"), (8, GREY, "s"):
            axes.plot(*Z[y == digit].T, marker, color=colour, markersize=2.5, alpha=0.35, markeredgewidth=0)
            fitted = Z[seen][y[seen] == digit]
            axes.plot(*fitted.T, marker, color=colour, markeredgecolor="white", label=f"digit {digit}")
        axes.set(title=f"After {kept} components", xlabel="first discriminant", ylabel="second discriminant")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside right upper", title="Large: fitted\nSmall: unseen")
    return figure


def feature_selection() -> Figure:
    X = load_digits().data
    variances = np.diag(reference.covariance(X))
    best = np.argsort(-variances)
    figure, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.4), layout="constrained", width_ratios=[2, 3])
    draw_digit(left, 16 * variances / variances.max(), "Variance by pixel, and the top eight")
    left.plot(best[:8] % 8, best[:8] // 8, "o", color=ORANGE, markeredgecolor="white", markersize=8)
    for label, colour, kept in (
        ("components", BLUE, reference.pca_eigen(X)[0]),
        ("pixels", ORANGE, variances[best]),
    ):
        right.plot(np.cumsum([0, *kept]) / variances.sum(), color=colour, label=f"the best k {label}")
    right.set(xlabel="k", ylabel="share of the variance", xlim=(0, 64), ylim=(0, 1.02))
    right.legend(frameon=False, loc="lower right")
    return figure


if __name__ == "__main__":
    # A fixed salt and no date make the files reproducible.
    plt.rc("svg", hashsalt="subspec")
    plt.rc("axes", titlesize=10)
    plt.rc("axes.spines", top=False, right=False)
    for draw in variance_and_error, pca_and_lda, eigenfaces, lda_after_pca, feature_selection:
        path = Path(__file__).with_name(draw.__name__.replace("_", "-") + ".svg")
        draw().savefig(path, metadata={"Date": None, "Creator": None})
