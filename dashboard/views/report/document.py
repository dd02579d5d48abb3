"""The report: one small HTML file with no script, that asks the network for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import htpy as h
import numpy as np

from dashboard import components
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import ACCENT, MUTED
from dashboard.components.tables import cell, row, table
from dashboard.components.text import percent
from dashboard.markup import asset, render
from dashboard.views.group import drawing, wording
from dashboard.views.group.listing import Listing
from dashboard.views.report.findings import Tuned, against_bestsellers, better_way
from engine.groups import Recommendation, by_k, explain

_STYLES = (
    Path(components.__file__).with_name("style.css"),
    drawing.STYLE,
    Path(__file__).with_name("report.css"),
)
_NOTHING_FROM_OUTSIDE = "default-src 'none'; style-src 'unsafe-inline'"
_LENGTHS = 1, 2, 3, 5, 10, 15, 20


@dataclass(frozen=True)
class Report:
    """All that the report shows. A download runs outside the session, so it is gathered first."""

    listing: Listing
    ratings: np.ndarray | None
    """Each member's rating of the top pick, given or predicted."""
    decision: dict[str, Any]
    circumstances: Sequence[str]
    settings: dict[str, str]
    link: str
    link_note: str
    tested: tuple[Tuned, Tuned] | None = None
    """The predictor and the strategy to test against bestsellers, if that is wanted."""

    def html(self) -> str:
        """The whole file."""
        head = h.head[
            h.meta(charset="utf-8"),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.meta(http_equiv="Content-Security-Policy", content=_NOTHING_FROM_OUTSIDE),
            h.title["What should this group pick? · Tastemates"],
            h.style[[asset(path) for path in _STYLES]],
        ]
        parts = [self._opening(), self._list(), self._satisfaction()]
        if isinstance(result := self.listing.result, Recommendation):
            parts += [self._reasons(result), self._bestsellers(result), self._lengths(result)]
        return str(render(h.html(lang="en")[head, h.body(".report")[parts, self._settings()]]))

    def _opening(self) -> h.Node:
        data, today = self.listing.data, date.today()
        source = f"{data.name} (generated data)" if data.generated else data.name
        return h.header[
            h.p(".small")[f"Tastemates report · {today.day} {today:%B %Y} · {source}"],
            h.h1["What should this group pick?"],
            h.p[" ".join(self.circumstances)],
            h.section(".card")[
                drawing.pick_title(self.listing, 0),
                drawing.pick_standings(self.listing, 0, self.ratings),
            ],
        ]

    def _list(self) -> h.Node:
        return h.section(".list")[
            h.h2["The list"],
            h.p(".finding")[wording.list_verdict(self.listing)],
            h.p(".small")[wording.score_meaning(self.listing)],
            drawing.list_table(self.listing),
            h.p(".small")[" ".join(wording.small_print(self.listing))],
        ]

    def _satisfaction(self) -> h.Node:
        listing, result = self.listing, self.listing.result
        if listing.candidates == 1:
            return None
        is_a_choice = isinstance(result, Recommendation) and result is listing.judged
        return h.section[
            h.h2["Satisfaction: who gives up most?"],
            h.p(".small")[wording.satisfaction_meaning(listing)],
            drawing.satisfaction_bars(listing),
            h.p[better_way(result)] if isinstance(result, Recommendation) and is_a_choice else None,
        ]

    def _reasons(self, result: Recommendation) -> h.Node:
        why = explain(result, result.items[0])
        return h.section[h.h2["Why the top pick?"], drawing.reasons(self.listing, why)]

    def _bestsellers(self, result: Recommendation) -> h.Node:
        if self.tested is None:
            return None
        verdict = against_bestsellers(result, *self.tested)
        rows = []
        for kind, ours, theirs in verdict.shares:
            rows.append(Bar(kind, ours, f"{percent(ours)} this way", ACCENT))
            rows.append(Bar("", theirs, f"{percent(theirs)} bestsellers", MUTED))
        about = "The share of members who were offered something hidden that they liked:"
        return h.section(".tested")[
            h.h2["Is this better than bestsellers?"],
            h.p[verdict.finding, " ", verdict.losers],
            [h.p(".small")[about], bars(rows)] if rows else None,
            h.p(".small")[verdict.small_print],
        ]

    def _lengths(self, result: Recommendation) -> h.Node:
        choices = self.listing.candidates
        lengths = sorted(k for k in {*_LENGTHS, len(result.items)} if k < choices)
        if len(lengths) < 2:
            return None
        curve = by_k(result.ballot, result.strategy, lengths, **self.decision)
        lines = {"Group satisfaction": curve.satisfaction, "Worst-off member": curve.worst_off}
        rows = [
            row(label, [cell(percent(share), share) for share in shares])
            for label, shares in lines.items()
        ]
        return h.section[
            h.h2["With a longer or shorter list"],
            table("List length", curve.ks.tolist(), rows, kind="even"),
        ]

    def _settings(self) -> h.Node:
        address = [h.a(href=self.link)[self.link], h.br] if self.link else None
        return h.section[
            h.h2["Settings"],
            h.dl(".facts")[
                [(h.dt[name], h.dd[value]) for name, value in self.settings.items()],
                h.dt["Link"],
                h.dd[address, self.link_note],
            ],
        ]
