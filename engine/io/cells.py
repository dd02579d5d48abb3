"""Columns as ids and as numbers. Each distinct cell is read once, however often it repeats."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import InputError
from engine.io.options import Question
from engine.io.table import MISSING
from engine.io.vocabulary import is_id

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_COMMA_DECIMAL = r"[-+]?(?:\d*|\d{1,3}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:\.\d{3}){2,}"
_POINT_DECIMAL = r"[-+]?(?:\d*|\d{1,3}(?:,\d{3})+)\.\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:,\d{3}){2,}"
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_HALF = "1\u20442"  # ½, once normalised
_UNIT = r"\s*(?:[\p{L}%★]+\.?|(?:/|out of )\s*\d+)$"
# What databases, spreadsheets and data frames write in place of an id, or rule a header off with.
_NO_ID = r"NULL|null|\\N|nan|NaN|<NA>|#?N/A|#(?:REF!|VALUE!|NAME\?)|:?-{3,}:?"
_YES, _NO = ("x", "✓", "✔", "yes", "y", "true"), ("no", "n", "false")


class Ids(NamedTuple):
    """`codes` index `names`, with -1 for an empty cell. `respelt` maps a spelling to its name."""

    codes: np.ndarray
    names: pd.Index
    respelt: dict[str, str]

    def each(self) -> pd.Series:
        """Every row's id, missing where the cell is empty."""
        return pd.Series(self.names.array.take(self.codes, allow_fill=True))


class Numbers(NamedTuple):
    """`values` are NaN where a cell is `blank` or is not a number."""

    values: np.ndarray
    blank: np.ndarray


def distinct(column: pa.ChunkedArray) -> tuple[np.ndarray, pd.Series]:
    """Each row's code, and the distinct cells as tidy text."""
    encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
    cells = encoded.dictionary
    if pa.types.is_floating(cells.type):
        cells = pa.array(
            [f"{x:.16g}" if x == x else "" for x in cells.to_numpy(False)], pa.string()
        )
    return encoded.indices.to_numpy(), tidy(cells.cast(pa.string()).fill_null("").to_pandas())


def tidy(texts: pd.Series) -> pd.Series:
    """Without the differences that nobody can see, or the apostrophe that guards a formula."""
    cleaned = (
        texts.str.replace("\x1b\\[[0-9;]*m|[\\x00\ufeff\u200b]", "", regex=True)
        .str.replace("[\\s\u00a0\u202f]+", " ", regex=True)
        .str.strip()
        .str.replace(r"^'([-=+@])", r"\1", regex=True)
    )
    return _normalised(cleaned, "NFC")


def read_ids(column: pa.ChunkedArray, name: str, exact: bool = True) -> Ids:
    """`1`, `"1"` and `1.0` are one id; `0120735` and `NA` stay as they are.

    Unless `exact`, names that differ only in capitals, apostrophes or a last full stop become
    their most usual spelling. Ids, and codes such as `aX3`, are always exact.
    """
    codes, texts = distinct(column)
    texts = texts.mask(texts.str.fullmatch(_NO_ID), "")
    rounded = texts[texts.str.fullmatch(r"\d(?:[.,]\d+)?[eE]\+\d\d")]
    if len(rounded):
        raise InputError(
            f"The column {name!r} has ids such as {rounded.iloc[0]}, whose last digits a "
            "spreadsheet has rounded away. Export it again with that column formatted as text."
        )
    whole = texts.str.replace(r"^(-?\d+)[.,]0{1,2}$", r"\1", regex=True)
    is_numbered = is_id(name) or whole.str.isdigit().mean() > 0.25
    texts = whole if is_numbered else texts.mask(whole.isin(texts), whole)  # "2.0" is a film
    respelt: dict[str, str] = {}
    if (
        not exact
        and not is_id(name)
        and texts.str.contains(r"[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]").mean() < 0.3
    ):
        keys = _normalised(texts, "NFKC").str.lower().str.replace(r"(.)\.$", r"\1", regex=True)
        keys = keys.str.replace("’", "'")
        if keys.nunique() < texts.nunique():
            uses = pd.Series(np.bincount(codes)).groupby(texts).transform("sum")
            ranked = pd.DataFrame({"uses": -uses, "text": texts}).sort_values(["uses", "text"])
            usual = ranked["text"].groupby(keys).transform("first").sort_index()
            respelt = dict(zip(texts[usual != texts], usual[usual != texts], strict=True))
            texts = usual
    merged, names = pd.factorize(texts.mask(texts == ""))
    return Ids(merged.astype(np.int32)[codes], names, respelt)


def read_numbers(
    column: pa.ChunkedArray, name: str, decimal: str | None = None, may_be_large: bool = False
) -> Numbers:
    """Numbers with either decimal mark, thousands marks, or a unit that they all share.

    1,500 and 1.500 follow `decimal`, or else the rest of the column. Where nothing settles it they
    are one and a half, unless the column `may_be_large`, when it is a question.
    """
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        raw = column.cast(pa.float32(), safe=False).to_numpy()
        return Numbers(np.where(np.isfinite(raw), raw, np.float32("nan")), np.isnan(raw))
    codes, texts = distinct(column)
    texts = _normalised(texts, "NFKC").str.lower()
    blank = texts.isin(MISSING).to_numpy()
    texts = _bare(texts.mask(blank, ""))
    either = texts.str.fullmatch(_EITHER)
    comma = texts.str.fullmatch(_COMMA_DECIMAL) & ~either
    point = texts.str.fullmatch(_POINT_DECIMAL) & ~either
    if decimal is None and comma.any() != point.any():
        decimal = "comma" if comma.any() else "point"
    if decimal is None and either.any() and may_be_large:
        example = texts[either].iloc[0]
        raise Question(
            f"Which is the decimal mark in {example}, in the column {name!r}?", "decimal"
        )
    comma |= either & (texts.str.contains(",") if decimal is None else decimal == "comma")
    texts = texts.mask(comma, texts.str.replace(".", "").str.replace(",", "."))
    texts = texts.mask((point | either) & ~comma, texts.str.replace(",", ""))
    values = texts.where(texts.str.fullmatch(_NUMBER)).astype(float)
    return Numbers(values.where(values.abs() < 1e30).to_numpy(np.float32)[codes], blank[codes])


def _bare(texts: pd.Series) -> pd.Series:
    """Digits from "4 stars", "4/5", "4 - good", "★★★½", "4½", "1 500" and ticks."""
    if texts.isin(["", *_YES, *_NO]).all():
        return texts.replace(dict.fromkeys(_YES, "1") | dict.fromkeys(_NO, "0"))
    stars = texts.str.count("[★⭐]") + texts.str.contains(_HALF) / 2
    texts = texts.mask(texts.str.fullmatch(f"[★⭐]+(?:{_HALF})?☆*"), stars.astype("str"))
    texts = texts.str.replace(f"^(\\d*) ?{_HALF}$", r"\1.5", regex=True)
    texts = texts.str.replace("−", "-").str.replace(r"^(\d+) [-–=] \D+$", r"\1", regex=True)
    bare = texts.str.replace(_UNIT, "", regex=True)
    has_unit = (bare != texts) & bare.str.contains(r"\d$")
    units = texts[has_unit].str.replace(r"^[-+\d.,\s]+|s$", "", regex=True)
    if units.nunique() == 1 and units.iloc[0] not in ("k", "m"):
        texts = texts.mask(has_unit, bare)
    grouped = texts.str.fullmatch(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?")
    return texts.mask(grouped, texts.str.replace("[ '’]", "", regex=True))


def _normalised(texts: pd.Series, form: str) -> pd.Series:
    unusual = ~texts.str.isascii()
    return texts.mask(unusual, texts[unusual].str.normalize(form)) if unusual.any() else texts
