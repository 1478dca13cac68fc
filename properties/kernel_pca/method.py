from collections.abc import Sequence

from subspec.properties.conventions import Convention
from subspec.properties.embedding.base import COMMON, EmbeddingMethod
from subspec.properties.embedding.checks import certificates, gives_pca, residual
from subspec.properties.embedding.families import gram_families
from subspec.properties.embedding.fit import EmbeddingFit, mapping_outputs
from subspec.properties.embedding.geometry import Geometry
from subspec.properties.embedding.options import KERNEL_OPTIONS
from subspec.properties.families import Family
from subspec.properties.fit import Output, checks
from subspec.properties.kernel_pca.oracle import KernelProblem
from subspec.properties.measure import Array, Measure
from subspec.properties.mistake import Textbook


class KernelPcaFit(EmbeddingFit):
    Problem = KernelProblem
    DIRECTIONS = "eigenvectors"
    OUTPUTS = mapping_outputs(Output("eigenvectors", "nk", "eigenvectors_"))


@checks("method.kernel-pca", of="scores")
def eigen_equation(fit: KernelPcaFit) -> Measure:
    return residual(fit)


@checks("kernel-pca.linear", of="scores")
def linear_kernel_gives_pca(fit: KernelPcaFit) -> Measure | None:
    return gives_pca(fit)


class KernelPca(EmbeddingMethod):
    name = "kernel-pca"
    reference = "subspec.reference:KernelPCA"
    Fit = KernelPcaFit
    checks = certificates(Fit, eigen_equation, linear_kernel_gives_pca)
    options = KERNEL_OPTIONS
    precomputable = "kernel"
    choices = (
        Convention(
            "scores", ("plain", "unit-norm", "root-n"), "whether a column's squares sum to κ, 1 or nκ"
        ),
        Convention("divisor", ("1", "n", "n-1"), "what κ is divided by to give the reported eigenvalue"),
        *COMMON,
    )

    def input_families(self) -> Sequence[Family]:
        return gram_families(self.rows)

    def table(self, geometry: Geometry) -> Array:
        return geometry.kernel(geometry.case.options["kernel"]).value

    def textbook(self) -> type[Textbook]:
        from subspec.properties.kernel_pca.mistakes import TextbookKernelPca

        return TextbookKernelPca


METHOD = KernelPca()
