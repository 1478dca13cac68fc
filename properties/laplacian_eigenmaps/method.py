from collections.abc import Sequence

from subspec.properties.case import Case
from subspec.properties.conventions import Convention
from subspec.properties.embedding.base import COMMON, EmbeddingMethod
from subspec.properties.embedding.checks import affinity, certificates, residual
from subspec.properties.embedding.connecting import Connector
from subspec.properties.embedding.fit import EmbeddingFit, embedding_outputs
from subspec.properties.embedding.graph import GRAPH_CHOICES
from subspec.properties.embedding.options import GRAPH_OPTIONS
from subspec.properties.families import Family
from subspec.properties.fit import Output, checks
from subspec.properties.laplacian_eigenmaps.oracle import LaplacianProblem
from subspec.properties.measure import Measure
from subspec.properties.mistake import Textbook


class EigenmapFit(EmbeddingFit):
    Problem = LaplacianProblem
    OUTPUTS = (
        Output("affinity", "nn", "affinity_matrix_", preliminary=True),
        *embedding_outputs(after=("affinity",), extends=False),
    )


@checks("method.laplacian-eigenmaps", of="scores")
def eigen_equation(fit: EigenmapFit) -> Measure:
    return residual(fit)


class LaplacianEigenmaps(EmbeddingMethod):
    name = "laplacian-eigenmaps"
    reference = "subspec.reference:LaplacianEigenmaps"
    Fit = EigenmapFit
    checks = certificates(Fit, eigen_equation, affinity)
    options = GRAPH_OPTIONS
    choices = (
        *GRAPH_CHOICES,
        Convention("scores", ("degree", "unit-norm"), "whether yᵀDy or yᵀy is 1"),
        *COMMON,
    )
    connector = Connector(counts_self=True)

    def input_families(self) -> Sequence[Family]:
        return (*self.rows.families(), self.rows.wide())

    def most_components(self, case: Case) -> int:
        """Iterative solvers refuse the whole spectrum."""
        return case.n - 2

    def textbook(self) -> type[Textbook]:
        from subspec.properties.laplacian_eigenmaps.mistakes import TextbookEigenmaps

        return TextbookEigenmaps


METHOD = LaplacianEigenmaps()
