"""The account of every row that was dropped, merged or kept with a loss."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.io.table import Table


@dataclass
class Ledger:
    """Rows are positions in `table`. Those that the table itself skipped are counted too."""

    table: Table
    entries: list[tuple[str, str, np.ndarray]] = field(default_factory=list)

    def record(self, outcome: str, reason: str, rows: np.ndarray) -> None:
        """Note what happened to some rows, and why."""
        if len(rows):
            self.entries.append((outcome, reason, np.sort(rows)))

    def summary(self) -> pd.DataFrame:
        """Outcome, reason, the number of rows, and the first line at which it happened."""
        skipped = self._skipped().groupby(["outcome", "reason"], sort=False)["line"]
        counts = [(*key, len(lines), lines.min()) for key, lines in skipped]
        counts += [(o, r, len(rows), self.table.line(rows[:1])[0]) for o, r, rows in self.entries]
        return pd.DataFrame(counts, columns=["outcome", "reason", "rows", "first line"])

    def sentences(self) -> list[str]:
        """The summary in words."""
        return [
            f"{outcome} {n:,} {'row, at' if n == 1 else 'rows, from'} line {line:,}. {reason}."
            for outcome, reason, n, line in self.summary().to_numpy()
        ]

    def rows(self) -> pd.DataFrame:
        """Line, outcome, reason and content of each row, in the order of the file."""
        parts = [self._skipped()]
        for outcome, reason, rows in self.entries:
            why = pd.DataFrame(
                {"line": self.table.line(rows), "outcome": outcome, "reason": reason}
            )
            cells = self.table.text(rows).rename(columns={name: f"{name} (cell)" for name in why})
            parts.append(pd.concat([why, cells], axis=1))
        filled = [part for part in parts if len(part)] or parts
        return pd.concat(filled).sort_values("line", kind="stable", ignore_index=True)

    def _skipped(self) -> pd.DataFrame:
        rows = [
            (line, "Dropped", why, " | ".join(cells)) for line, why, cells in self.table.skipped
        ]
        return pd.DataFrame(rows, columns=["line", "outcome", "reason", "whole row"])
