from collections.abc import Sequence

from subspec.properties.case import Case
from subspec.properties.embedding.base import COMMON, EmbeddingMethod
from subspec.properties.embedding.checks import certificates, gives_pca, residual, stage
from subspec.properties.embedding.families import BEYOND
from subspec.properties.embedding.fit import EmbeddingFit, embedding_outputs
from subspec.properties.embedding.geometry import Geometry
from subspec.properties.embedding.options import neighbour_count
from subspec.properties.families import Draw, Family
from subspec.properties.fit import Output, checks
from subspec.properties.isomap.oracle import GeodesicProblem
from subspec.properties.measure import Array, Measure
from subspec.properties.mistake import Textbook


class IsomapFit(EmbeddingFit):
    Problem = GeodesicProblem
    OUTPUTS = (
        Output("geodesics", "nn", "dist_matrix_", preliminary=True),
        *embedding_outputs(after=("geodesics",)),
        Output("reconstruction_error", "", "reconstruction_error", (), after=("scores",)),
    )


@checks("method.isomap", of="scores")
def eigen_equation(fit: IsomapFit) -> Measure:
    return residual(fit)


@checks("isomap.geodesics", of="geodesics")
def geodesics(fit: IsomapFit) -> Measure:
    return stage(fit, "geodesics")


@checks("isomap.complete-graph", of="scores")
def complete_graph_gives_mds(fit: IsomapFit) -> Measure | None:
    return gives_pca(fit)


@checks("isomap.reconstruction-error", of="reconstruction_error")
def reconstruction_error(fit: IsomapFit) -> Measure:
    return stage(fit, "reconstruction_error")


class Isomap(EmbeddingMethod):
    name = "isomap"
    reference = "subspec.reference:Isomap"
    Fit = IsomapFit
    checks = certificates(Fit, eigen_equation, geodesics, complete_graph_gives_mds, reconstruction_error)
    options = (neighbour_count(),)
    foreign = {  # noqa: RUF012
        "metric": ("minkowski", "euclidean", "l2"),
        "p": (2,),
        "radius": (None,),
        "metric_params": (None, {}),
    }
    precomputable = "metric"
    choices = COMMON
    ladder = (101, 211)

    def input_families(self) -> Sequence[Family]:
        rows = self.rows
        return (
            *rows.families(),
            rows.wide(),
            rows.seen(),
            Family("complete graph", "core", self.complete_graph),
            Family(BEYOND, "robust", rows.many_components),
        )

    def complete_graph(self, draw: Draw) -> Case:
        case = self.rows.plain(draw)
        case = case.keeping_rows(slice(self.rows.least + 1)) if self.rows.least else case
        return case.but(options={"n_neighbors": case.n - 1})

    def table(self, geometry: Geometry) -> Array:
        return geometry.distances().value

    def textbook(self) -> type[Textbook]:
        from subspec.properties.isomap.mistakes import TextbookIsomap

        return TextbookIsomap


METHOD = Isomap()
