"""What the names of parameters, methods and arrays suggest. A name is a hint, and calls decide."""

import re

METHODS = {"lda": r"lda|fda\b|fisher|discrim|\bfld", "pca": r"pca|princip|karhunen"}
COUNTED = r"(n|num|nb|no|number|max|top|target|new|out|output|reduced|desired|n of|no of|num of|number of) ?"
PARAMETERS = {
    "classes": rf"{COUNTED}(class|classes|labels|groups)|(class|label|group)(e?s)? (num|number|count|cnt)",
    "features": r"(n|num|nb) ?(features?|feats?|cols|columns)|(in|input) ?(dims?|size)"
    r"|(features?|col(umn)?s?) (num|number|count)",
    "samples": r"(n|num|nb) ?(samples?|rows|obs)|(samples?|rows?) (num|number|count)",
    "new": r"new|test|dte|xtest|testx|(x|data|df) (test|te|new)( .*)?"
    r"|(test|new) (x|data|df|set|features|samples|mat\w*)",
    "rows": r"(?!y |label).* (x|data|df|matrix)",
    "k": rf"k|.*comp(s|onents?)?\b.*|.*dim(s|n|ensions?|ensionality)?\b.*|.*\bk\b.*|rank|top.*|{COUNTED}"
    r"(pcs?|pca|eig\w*|discriminants?|factors|axes|vec\w*|lds?|d)\b.*|n?pcs?|keep",
    "y": r"y|t|.*\b(y|labels?|lbls?|targets?|classes|groups?|gnd)\b.*|ytrain|trainy|ltr",
    "group": r"(x|c|w|data|class|group|samples?) ?[012ab]|(x |data )?(pos|neg)(itives?|atives?)?",
    "X": r"x|a|xtrain|dtr|train|train(ing)? set"
    r"|.*\b(x|data|dataset|df|mat|matrix|samples|inputs?|features|points|images|arr(ay)?)\b.*",
}
"""In order: the first that matches the whole name."""
FITS = (
    "fit", "train", "learn", "fit_transform", "compute", "run", "calculate", "solve", "execute", "perform",
    "build", "construct", "pca", "lda", "reduce", "process", "transform", "__call__", "forward",
)  # fmt: skip
USES = {
    "inverse": r"invers|recon|recover|decod|decompress|restor|back|unproject|expand|\bundo"
    r"|\b(inv|i|un) ?transform",
    "probabilities": r"^(?!.*log).*(proba|posterior)",
    "predictions": r"predict|classif",
    "scores": r"^(?!.*\bfit\b).*(transform|project|reduc|encod|compress|apply|embed|extract|forward|call)",
}
ARRAYS = {
    "within_scatter": r"\bs ?w\b|within",
    "between_scatter": r"\bs ?b\b|between",
    "covariance": r"^(?!.*inv).*(\bcov|scatter)",
    "mean": r"mean|\bmu\b|\bmiu\b|\bavg\b|average|centroid",
    "cumulative": r"\bcum",
    "ratio": r"ratio|perc[ae]nt|\bpct\b|propor|\bevr\b|share|fraction",
    "singular_values": r"singular|\bsv\b",
    "directions": r"vec|compon|\bpcs?\b|ax[ei]s|basis|direct|loading|scaling|discriminant|\b([wvu]|vt)\b",
    "variances": r"eig\w* ?val|\be ?vals?\b|varian|lambda",
    "scores": r"score|transformed|project|reduced",
}
"""In order: the first that is found in the name."""


def words(name: str) -> str:
    """The name in lower case, with spaces between its words and digits."""
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)
    return " ".join(parts).lower()


def _first(patterns: dict[str, str], name: str) -> str:
    return next((key for key, pattern in patterns.items() if re.search(pattern, words(name))), "")


def method_named(name: str) -> str:
    return _first(METHODS, name)


def use_named(name: str) -> str:
    return _first(USES, name)


def array_named(name: str) -> str:
    return _first(ARRAYS, name)


def are_loadings(name: str) -> bool:
    return "loading" in name.lower()


def are_priors(name: str) -> bool:
    return "prior" in name.lower()


def is_only_a_letter(name: str) -> bool:
    """Whether all that it claims rests on one letter, as in `W` or `r_v`."""
    return not array_named(re.sub(r"\b\w\b", "", words(name)))


def parameter_named(name: str) -> str:
    role = next((role for role, pattern in PARAMETERS.items() if re.fullmatch(pattern, words(name))), "")
    return "X" if role == "rows" else role


def fit_rank(name: str) -> int:
    """How surely a method of this name is the fit. Less is surer."""
    if name.lower() in FITS:
        return FITS.index(name.lower())
    places = (place for place, word in enumerate(FITS) if word in words(name).split())
    return len(FITS) + next(places, len(FITS))
