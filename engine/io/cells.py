"""Columns as ids and as numbers. Each distinct cell is read once, however often it repeats."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import InputError
from engine.io.aliases import is_id
from engine.io.options import Question

# What a cell looks like, which is enough to tell what a column holds.
BLANK = re.compile(
    r"(?i)[-–—?.]?|#?n/?a|nan|nat|null|none|\\n|unseen|unrated"
    r"|(?:not|never|have ?n[o'’]t) (?:seen|watched|read|heard|played|tried|rated)(?: it)?"
)
NUMBER = re.compile(
    r"(?i)[-+−]?[.,]?\d[\d\s.,'’]*(?:e[-+]?\d+|½|%|stars?|/ ?\d+|[-–=] \D+)?|[★⭐½\ufe0f]+☆*|veto"
)
DATE = re.compile(
    r"(?i)(?:[a-z]+,? |[\d:]+ )?(?:\d{1,4}[-/]\d\d?[-/]\d{1,4}|\d\d?\.\d\d?\.\d{2,4}"
    r"|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}|[a-z]{3,9} \d\d?,? \d{4})(?:[ T,].*)?"
)
TICK = re.compile(r"(?i)x|✓|✔|yes|y|true|no|n|false")
_NO = ("no", "n", "false")

_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_COMMA_DECIMAL = r"[-+]?(?:\d*|\d{1,3}(?:\.\d{3})+),\d+(?:e[-+]?\d+)?|-?\d{1,3}(?:\.\d{3}){2,}"
_POINT_DECIMAL = r"[-+]?(?:\d*|\d{1,3}(?:,\d{3})+)\.\d+(?:e[-+]?\d+)?|-?\d{1,3}(?:,\d{3}){2,}"
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_HALF = "1\u20442"  # ½, once normalised
_UNIT = r" ?(?:[a-zà-ÿ%★]+\.?|(?:/|out of ) ?\d+)$"
# What databases, spreadsheets and data frames write in place of an id, or rule a header off with.
_NO_ID = r"NULL|null|\\N|nan|NaN|<NA>|#?N/A|#(?:REF!|VALUE!|NAME\?)|:?-{3,}:?"


class Ids(NamedTuple):
    """`codes` index `names`, which are in order of appearance, with -1 for an empty cell."""

    codes: np.ndarray
    names: pd.Index

    def each(self) -> pd.Series:
        """Every row's id, missing where the cell is empty."""
        return pd.Series(self.names.array.take(self.codes, allow_fill=True))

    def at(self, rows: np.ndarray) -> "Ids":
        """The ids of these rows."""
        return Ids(self.codes[rows], self.names)

    def renamed(self, names: pd.Series | pd.Index) -> "Ids":
        """With these in place of `names`. Equal ones become one id, and "" becomes none."""
        merged, found = pd.factorize(names.where(names != ""))
        return Ids(np.r_[merged, -1].astype(np.int32)[self.codes], found)


class Numbers(NamedTuple):
    """`values` are NaN where a cell is `blank` or is not a number, such as a `veto`."""

    values: np.ndarray
    blank: np.ndarray
    veto: np.ndarray


def distinct(column: pa.ChunkedArray) -> tuple[np.ndarray, pd.Series]:
    """Each row's code, and the distinct cells as tidy text."""
    encoded = pc.dictionary_encode(column, null_encoding="encode").combine_chunks()
    cells = encoded.dictionary
    if pa.types.is_floating(cells.type):
        floats = cells.to_numpy(zero_copy_only=False)
        cells = pa.array(["" if np.isnan(x) else f"{x:.16g}" for x in floats], pa.string())
    return encoded.indices.to_numpy(), tidy(cells.cast(pa.string()).fill_null("").to_pandas())


def tidy(cells: pd.Series) -> pd.Series:
    """Without the differences that nobody can see, or the apostrophe that guards a formula."""
    cleaned = (
        cells.str.replace("\x1b\\[[0-9;]*m|[\\x00\ufeff\u200b]", "", regex=True)
        .str.replace("[ \\t\\n\\r\u00a0\u202f]+", " ", regex=True)
        .str.strip()
        .str.replace(r"^'([-=+@])", r"\1", regex=True)
    )
    return _normalised(cleaned, "NFC")


def read_texts(column: pa.ChunkedArray) -> pd.Series:
    """A column as tidy text."""
    codes, texts = distinct(column)
    return texts.take(codes).reset_index(drop=True)


def read_ids(column: pa.ChunkedArray, name: str) -> Ids:
    """`1`, `"1"` and `1.0` are one id; `0120735` and `NA` stay as they are."""
    codes, texts = distinct(column)
    texts = texts.mask(texts.str.fullmatch(_NO_ID), "")
    rounded = texts[texts.str.fullmatch(r"[0-9](?:[.,][0-9]+)?[eE]\+[0-9]{2}")]
    if len(rounded):
        raise InputError(
            f"The column {name!r} has ids such as {rounded.iloc[0]}, whose last digits a "
            "spreadsheet has rounded away. Export it again with that column formatted as text."
        )
    whole = texts.str.replace(r"^(-?[0-9]+)[.,]0{1,2}$", r"\1", regex=True)
    is_numbered = is_id(name) or whole.str.isdigit().mean() > 0.25
    if not is_numbered:  # among titles, "2.0" is a film
        whole = texts.mask(pd.Index(texts.unique()).get_indexer(whole) >= 0, whole)
    return Ids(codes, pd.Index(texts)).renamed(whole)


def read_numbers(
    column: pa.ChunkedArray, name: str, decimal: str | None = None, may_be_large: bool = False
) -> Numbers:
    """Numbers with either decimal mark, thousands marks, or a unit that they all share.

    1,500 and 1.500 follow `decimal`, or else the rest of the column. Where nothing settles it they
    are one and a half, unless the column `may_be_large`, when it is a question.
    """
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        raw = column.cast(pa.float32(), safe=False).to_numpy()
        finite = np.where(np.isfinite(raw), raw, np.float32("nan"))
        return Numbers(finite, np.isnan(raw), np.zeros(len(raw), bool))
    codes, texts = distinct(column)
    texts = _normalised(texts, "NFKC").str.lower()
    blank = texts.str.fullmatch(BLANK.pattern).to_numpy()
    veto = (texts == "veto").to_numpy()
    texts = _digits(texts.mask(blank | veto, ""))
    either = texts.str.fullmatch(_EITHER)
    comma = texts.str.fullmatch(_COMMA_DECIMAL) & ~either
    point = texts.str.fullmatch(_POINT_DECIMAL) & ~either
    if decimal is None and comma.any() != point.any():
        decimal = "comma" if comma.any() else "point"
    if decimal is None and either.any() and may_be_large:
        example = texts[either].iloc[0]
        raise Question(f"Which is the decimal mark in {example}, under {name!r}?", "decimal")
    comma |= either & (texts.str.contains(",") if decimal is None else decimal == "comma")
    texts = texts.mask(comma, texts.str.replace(".", "").str.replace(",", "."))
    texts = texts.mask((point | either) & ~comma, texts.str.replace(",", ""))
    values = texts.where(texts.str.fullmatch(_PLAIN)).astype(float)
    finite = values.where(values.abs() < 1e30).to_numpy(np.float32)
    return Numbers(finite[codes], blank[codes], veto[codes])


def _digits(texts: pd.Series) -> pd.Series:
    """Digits from "4 stars", "4/5", "4 - good", "★★★½", "1 500" and ticks."""
    if (texts.str.fullmatch(TICK.pattern) | (texts == "")).all():
        return texts.mask(texts != "", np.where(texts.isin(_NO), "0", "1"))
    stars = texts.str.count("[★⭐]") + texts.str.contains(_HALF) / 2
    texts = texts.mask(texts.str.fullmatch(f"(?:[★⭐]\ufe0f?)+(?:{_HALF})?☆*"), stars.astype("str"))
    texts = texts.str.replace(f"^(\\d*) ?{_HALF}$", r"\1.5", regex=True)
    texts = texts.str.replace("−", "-").str.replace(r"^(\d+) [-–=] \D+$", r"\1", regex=True)
    texts = texts.str.replace(r"^\(([\d.,]+)\)$", r"-\1", regex=True)  # as accounts write a return
    bare = texts.str.replace(_UNIT, "", regex=True)
    has_unit = (bare != texts) & bare.str.contains(r"\d$")
    units = texts[has_unit].str.replace(r"^[-+\d., ]+|s$", "", regex=True)
    if units.nunique() == 1 and units.iloc[0] not in ("k", "m"):
        texts = texts.mask(has_unit, bare)
    grouped = texts.str.fullmatch(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?")
    return texts.mask(grouped, texts.str.replace("[ '’]", "", regex=True))


def _normalised(texts: pd.Series, form: str) -> pd.Series:
    unusual = ~texts.str.isascii()
    return texts.mask(unusual, texts[unusual].str.normalize(form)) if unusual.any() else texts
