from collections.abc import Sequence

from subspec.properties.embedding.base import COMMON, EmbeddingMethod
from subspec.properties.embedding.checks import certificates, gives_pca, residual, stage
from subspec.properties.embedding.families import gram_families
from subspec.properties.embedding.fit import EmbeddingFit, embedding_outputs
from subspec.properties.embedding.geometry import Geometry
from subspec.properties.embedding.options import METRIC
from subspec.properties.families import Family
from subspec.properties.fit import Output, checks
from subspec.properties.mds.oracle import DistanceProblem
from subspec.properties.measure import Array, Measure
from subspec.properties.mistake import Textbook


class MdsFit(EmbeddingFit):
    Problem = DistanceProblem
    OUTPUTS = (
        Output("distances", "nn", "dissimilarity_matrix_", preliminary=True),
        *embedding_outputs(after=("distances",)),
    )


@checks("method.mds", of="scores")
def eigen_equation(fit: MdsFit) -> Measure:
    return residual(fit)


@checks("mds.distances", of="distances")
def distances(fit: MdsFit) -> Measure:
    return stage(fit, "distances")


@checks("mds.euclidean", of="scores")
def euclidean_distances_give_pca(fit: MdsFit) -> Measure | None:
    return gives_pca(fit)


class Mds(EmbeddingMethod):
    name = "mds"
    reference = "subspec.reference:ClassicalMDS"
    Fit = MdsFit
    checks = certificates(Fit, eigen_equation, distances, euclidean_distances_give_pca)
    options = (METRIC,)
    foreign = {"metric_params": (None, {})}  # noqa: RUF012
    precomputable = "metric"
    choices = COMMON

    def input_families(self) -> Sequence[Family]:
        return gram_families(self.rows)

    def table(self, geometry: Geometry) -> Array:
        return geometry.distances(geometry.case.options.get("metric", "euclidean")).value

    def textbook(self) -> type[Textbook]:
        from subspec.properties.mds.mistakes import TextbookMds

        return TextbookMds


METHOD = Mds()
