"""The account of every row that was dropped, merged or kept with a loss."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.io.table import Table


@dataclass
class Ledger:
    """Rows are positions in `table`. Those that the table itself skipped are counted too.

    In a sheet, what is dropped is often one cell of a row, and `unit` then says so.
    """

    table: Table
    entries: list[tuple[str, str, str, np.ndarray]] = field(default_factory=list)

    def record(self, outcome: str, reason: str, rows: np.ndarray, unit: str = "row") -> None:
        """Note what happened to some rows, and why."""
        if len(rows):
            self.entries.append((outcome, reason, unit, np.sort(rows)))

    def summary(self) -> pd.DataFrame:
        """Outcome, reason, how many of which unit, and the first line at which it happened."""
        skipped = self._skipped().groupby(["outcome", "reason"], sort=False)["line"]
        counts = [(*key, len(lines), "row", lines.min()) for key, lines in skipped]
        for outcome, reason, unit, rows in self.entries:
            counts.append((outcome, reason, len(rows), unit, self.table.lines[rows[0]]))
        return pd.DataFrame(counts, columns=["outcome", "reason", "rows", "unit", "first line"])

    def sentences(self) -> list[str]:
        """The summary in words."""
        return [
            f"{outcome} {n:,} {unit}{', at' if n == 1 else 's, from'} line {line:,}. {reason}."
            for outcome, reason, n, unit, line in self.summary().to_numpy()
        ]

    def rows(self) -> pd.DataFrame:
        """Line, outcome, reason and content of each row, in the order of the file."""
        parts = [self._skipped()]
        for outcome, reason, _, rows in self.entries:
            changed = self.table.at(np.unique(rows))
            why = pd.DataFrame({"line": changed.lines, "outcome": outcome, "reason": reason})
            cells = changed.text().rename(columns={name: f"{name} (cell)" for name in why})
            parts.append(pd.concat([why, cells], axis=1))
        filled = [part for part in parts if len(part)] or parts
        return pd.concat(filled).sort_values("line", kind="stable", ignore_index=True)

    def _skipped(self) -> pd.DataFrame:
        rows = [
            (line, "Dropped", why, " | ".join(cells)) for line, why, cells in self.table.skipped
        ]
        return pd.DataFrame(rows, columns=["line", "outcome", "reason", "whole row"])
