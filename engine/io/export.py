"""Tables as CSV that a spreadsheet shows as it is and never runs."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def safe_csv(frame: pd.DataFrame) -> bytes:
    """A table as CSV in which text that would start a formula gets an apostrophe.

    Parameters
    ----------
    frame : pandas.DataFrame
        Its index is left out; `reset_index()` first to keep it.

    Returns
    -------
    bytes
        UTF-8, with the byte-order mark that Excel needs.

    Examples
    --------
    >>> safe_csv(pd.DataFrame({"title": ["=1+1"]})).decode("utf-8-sig").split()
    ['title', "'=1+1"]
    """
    safe = frame.reset_index(drop=True)
    for position, kind in enumerate(frame.dtypes):
        if kind.kind == "O":
            safe.isetitem(position, safe.iloc[:, position].astype(object).map(_as_text))
    header = [_as_text(str(name)) for name in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def _as_text(cell: object) -> object:
    starts_formula = isinstance(cell, str) and (
        cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
    )
    return f"'{cell}" if starts_formula else cell
