"""Columns as instants in UTC, to the millisecond. A time with no zone is kept as written."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from engine.io.aliases import plain
from engine.io.cells import BLANK, distinct
from engine.io.options import CHOICES, NO_COLUMN, Question

_NAT = np.datetime64("NaT", "ms")
_EARLIEST, _LATEST = np.array(["1900", "2200"], "datetime64[ms]")
_YEAR_FIRST = CHOICES["dates"]["year-first"]
_SPREADSHEET_1970 = 25_569
_DAY_AND_MONTH = r"^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})\b,?"
_ORDERS = {"day-first": r"\3-\2-\1", "month-first": r"\3-\1-\2", "year-first": r"\1-\2-\3"}


class Times(NamedTuple):
    """`values` are NaT where a cell is `blank` or unreadable. `form` says how they were read."""

    values: np.ndarray
    blank: np.ndarray
    form: str


def read_times(column: pa.ChunkedArray, name: str, dates: str | None = None) -> Times:
    """Read dates and times, asking rather than guessing which of day and month comes first."""
    if pa.types.is_string(column.type) and pc.min(pc.binary_length(column)).as_py() == 0:
        column = pc.if_else(pc.equal(column, ""), None, column)
    # Arrow's casts are quick on whole columns of clean cells, but slow to give up on a long one.
    for kind in pa.float64(), pa.timestamp("ms"), pa.timestamp("ms", "UTC"):
        with suppress(pa.ArrowException):
            column[:100].cast(kind, safe=False)
            cast = column.cast(kind, safe=False).to_numpy()
            if kind != pa.float64():
                return Times(_plausible(cast), np.isnat(cast), _YEAR_FIRST)
            values, form = _from_numbers(cast, name, dates)
            return Times(values, np.isnan(cast) | (cast == 0), form)
    codes, texts = distinct(column)
    blank = texts.str.fullmatch(BLANK.pattern) | (texts == "0")
    values, form = _from_texts(texts.mask(blank, ""), name, dates)
    return Times(values[codes], blank.to_numpy()[codes], form)


def _from_numbers(numbers: np.ndarray, name: str, dates: str | None) -> tuple[np.ndarray, str]:
    sample = numbers[:: 1 + len(numbers) // 10_000]
    sample = sample[sample > 0]
    typical = float(np.median(sample)) if len(sample) else 1e9
    if dates not in ("seconds", "milliseconds", "spreadsheet"):
        is_stamp = plain(name) in ("timestamp", "ts")
        for digits, pattern in (4, "%Y"), (6, "%Y%m"), (8, "%Y%m%d"), (14, "%Y%m%d%H%M%S"):
            if 1900 <= typical / 10 ** (digits - 4) < 2100 and not (is_stamp and digits < 8):
                codes, texts = distinct(pa.chunked_array([numbers]))
                return _parsed(texts, pattern)[codes], _YEAR_FIRST
        if typical >= 1e8:
            # Each size of number is a plausible time in only one unit, so units may be mixed.
            unit = "seconds" if typical < 1e11 else "milliseconds"
            milliseconds = numbers * 1000
            for too_large in 1e11, 1e14, 1e17:
                milliseconds[numbers >= too_large] /= 1000
            milliseconds[numbers < 1e6] = np.nan
            return _instants(milliseconds), CHOICES["dates"][unit]
        if 20_000 < typical < 80_000:
            dates = "spreadsheet"
        elif is_stamp:
            dates = "seconds"
        else:
            raise Question(
                f"The column {name!r} has numbers such as {typical:g}, which are not plainly "
                "times. Leave it out, or say what they count with the option dates.",
                "time",
                {"Leave the times out": NO_COLUMN},
            )
    if dates == "spreadsheet":
        days = np.where(numbers > 0, numbers - _SPREADSHEET_1970, np.nan)
        return _instants(np.round(days * 86_400) * 1000), CHOICES["dates"][dates]
    return _instants(numbers * (1000 if dates == "seconds" else 1)), CHOICES["dates"][dates]


def _from_texts(texts: pd.Series, name: str, dates: str | None) -> tuple[np.ndarray, str]:
    values, form = np.full(len(texts), _NAT), _YEAR_FIRST
    numeric = texts.str.fullmatch(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?").to_numpy()
    if numeric.sum() * 2 >= (texts != "").sum() > 0:
        numbers = texts[numeric].str.replace(",", ".").to_numpy(float)
        values[numeric], form = _from_numbers(numbers, name, dates)
    texts = (
        texts.mask(numeric, "")
        .str.replace(r"^[A-Za-z]+\.?,? (\d\d?[-/.]\d)", r"\1", regex=True)  # a weekday
        .str.replace(r"^(\d\d?:[\d:]+(?: [AP]M)?),? (.+)", r"\2 \1", regex=True)
        .str.replace(r" ?(?:GMT|UTC)([-+])(\d)\b", r"\g<1>0\2", regex=True)
        .str.replace(r" ?(?:GMT|UTC)([-+])| [A-Z]{2,4}T$| UTC$", r"\1", regex=True)
        .str.replace(r"^(\d{4})[/.](\d\d?)[/.](\d\d?)", r"\1-\2-\3", regex=True)
    )
    unordered = texts.str.match(_DAY_AND_MONTH)
    if unordered.any():
        order = dates if dates in _ORDERS else _order(texts[unordered], name)
        texts, form = texts.mask(unordered, _year_first(texts, order)), CHOICES["dates"][order]
    # A cell with no year would be given today's.
    texts = texts.where(texts.str.contains(r"\d{4}|\d[- ][A-Za-z]{3}[- ]\d\d"), "")
    texts = texts.mask(texts.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)"), "")  # month 25 is no day
    # "mixed" would do alone, but goes cell by cell.
    named = texts[texts.str.contains("[A-Za-z]{3}")].head(1)
    guessed = filter(None, map(guess_datetime_format, named))
    for pattern in "ISO8601", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p", *guessed, "mixed":
        unread = np.isnat(values) & (texts != "").to_numpy()
        values[unread] = _parsed(texts[unread], pattern)
    return values, form


def _order(texts: pd.Series, name: str) -> str:
    if texts.str.match(r"\d\d-(?:0\d|1[0-2])-(?:[0-2]\d|3[01])\b").all():
        question = f"The column {name!r} has dates such as {texts.iloc[0]}. Which part comes first?"
        raise Question(question, "dates", {CHOICES["dates"][key]: key for key in _ORDERS})
    first, second = (
        texts.str.replace(_DAY_AND_MONTH + ".*", part, regex=True).astype(int)
        for part in (r"\1", r"\2")
    )
    day_first, month_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    if day_first.any() != month_first.any() or (first == second).all():
        return "month-first" if month_first.any() else "day-first"
    if day_first.any():
        doubt = f"has both {texts[day_first].iloc[0]} and {texts[month_first].iloc[0]}"
    else:
        doubt = f"has dates such as {texts[first != second].iloc[0]}"
    answers = {CHOICES["dates"][key]: key for key in ("day-first", "month-first")}
    question = f"The column {name!r} {doubt}. Does the day or the month come first?"
    raise Question(question, "dates", answers)


def _year_first(texts: pd.Series, order: str) -> pd.Series:
    return (
        texts.str.replace(_DAY_AND_MONTH, _ORDERS[order], regex=True)
        .str.replace(r"^([0-6]\d-)", r"20\1", regex=True)
        .str.replace(r"^([7-9]\d-)", r"19\1", regex=True)
    )


def _parsed(texts: pd.Series, pattern: str) -> np.ndarray:
    times = pd.to_datetime(texts, format=pattern, errors="coerce", utc=True)
    return _plausible(times.dt.tz_localize(None).to_numpy("datetime64[ms]"))


def _instants(milliseconds: np.ndarray) -> np.ndarray:
    """Works in place on its argument, since a column may take hundreds of megabytes."""
    earliest, latest = _EARLIEST.astype(int), _LATEST.astype(int)
    is_unknown = ~((milliseconds >= earliest) & (milliseconds < latest))
    milliseconds[is_unknown] = 0
    times = milliseconds.round(out=milliseconds).astype(np.int64).view("datetime64[ms]")
    times[is_unknown] = _NAT
    return times


def _plausible(times: np.ndarray) -> np.ndarray:
    return np.where((times >= _EARLIEST) & (times < _LATEST), times, _NAT)
