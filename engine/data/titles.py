"""Film titles as people write them, from the way that catalogues file them."""

import pandas as pd

_YEAR = r" *\(([0-9]{4})(?:[-–][0-9]{0,4})?\) *$"
_ARTICLES = "The|An?|L[ae]s?|Los|El|Il|Une?|Der|Die|Das|L'"


def has_filed_titles(titles: pd.Series) -> bool:
    """Whether most titles end in a year in brackets, as those of MovieLens do."""
    return bool(titles.str.contains(r"\([0-9]{4}\) *$").mean() > 0.5)


def natural_titles(filed: pd.Series) -> pd.DataFrame:
    """Split filed titles into title, year and `aka`, the other titles joined by " / ".

    >>> natural_titles(pd.Series(["Wave, The (Welle, Die) (2008)"])).values.tolist()
    [['The Wave', 2008.0, 'Die Welle']]
    """
    dated = filed.str.contains(_YEAR.replace("([", "(?:[", 1))
    year = filed.where(dated).str.replace(f"^.*{_YEAR}", r"\1", regex=True).astype(float)
    names = filed.str.replace(_YEAR, "", regex=True)
    has_others = names.str.contains(r". \(.*\)$") & ~names.str.contains(r"(?i)\bor \(")
    title = names.mask(has_others, names.str.replace(r"^(.+?) \(.*$", r"\1", regex=True))
    others = (
        names.where(has_others, "")
        .str.replace(r"^.+? \((.*)\)$", r"\1", regex=True)
        .str.replace(") (", " / ")
        .str.replace(r"\ba\.?k\.?a\.? ", "", regex=True)
    )
    return pd.DataFrame({"title": _unfiled(title), "year": year, "aka": _unfiled(others)})


def _unfiled(titles: pd.Series) -> pd.Series:
    """Articles back in front."""
    return (
        titles.str.strip()
        .str.replace(rf"^(.+?), ({_ARTICLES})(: | / |$)", r"\2 \1\3", regex=True)
        .str.replace("^L' ", "L'", regex=True)
    )
