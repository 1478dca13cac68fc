from collections.abc import Sequence

from subspec.properties.case import Case
from subspec.properties.conventions import Convention
from subspec.properties.embedding.base import COMMON, EmbeddingMethod
from subspec.properties.embedding.checks import affinity, certificates, residual
from subspec.properties.embedding.connecting import Connector
from subspec.properties.embedding.fit import EmbeddingFit, mapping_outputs
from subspec.properties.embedding.graph import GRAPH_CHOICES
from subspec.properties.embedding.options import GRAPH_OPTIONS
from subspec.properties.families import Family
from subspec.properties.fit import Output, checks
from subspec.properties.lpp.oracle import ProjectionProblem
from subspec.properties.measure import Measure
from subspec.properties.mistake import Textbook


class LppFit(EmbeddingFit):
    Problem = ProjectionProblem
    DIRECTIONS = "components"
    OUTPUTS = (
        Output("affinity", "nn", "affinity_matrix_", preliminary=True),
        *mapping_outputs(Output("components", "kd", "components_", after=("affinity",))),
    )


@checks("method.lpp", of="scores")
def eigen_equation(fit: LppFit) -> Measure:
    return residual(fit)


class Lpp(EmbeddingMethod):
    name = "lpp"
    reference = "subspec.reference:LPP"
    Fit = LppFit
    checks = certificates(Fit, eigen_equation, affinity)
    options = GRAPH_OPTIONS
    choices = (
        Convention("centred", ("no", "mean", "degree"), "which mean of the rows is subtracted, if any", True),
        *GRAPH_CHOICES,
        *COMMON,
    )
    connector = Connector(counts_self=True)

    def input_families(self) -> Sequence[Family]:
        # With a constant column, XᵀDX is singular or the best direction trivial.
        return [family for family in self.rows.families() if family.name != "constant column"]

    def most_components(self, case: Case) -> int:
        return case.d if case.d < case.n else 0

    def textbook(self) -> type[Textbook]:
        from subspec.properties.lpp.mistakes import TextbookLpp

        return TextbookLpp


METHOD = Lpp()
