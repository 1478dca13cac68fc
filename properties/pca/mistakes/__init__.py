"""The known ways to get PCA wrong."""

from subspec.properties.pca.mistakes import decomposition, reporting
from subspec.properties.pca.mistakes.textbook import TextbookPca

__all__ = ["TextbookPca", "decomposition", "reporting"]
