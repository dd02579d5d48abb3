"""The report: one small HTML file with no script, that asks the network for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from importlib.resources import files
from typing import Any

from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import counted, percent
from dashboard.views.group import bars
from dashboard.views.group.results import headline, list_table
from dashboard.views.guests.rounds import last_round
from dashboard.views.report.findings import against_bestsellers, who_loses
from engine.evaluation.choices import Named
from engine.groups import Recommendation, by_k, explain
from engine.groups.tastes import cohesiveness, taste_summary
from engine.workspace import Round

_LENGTHS = 1, 2, 3, 5, 10, 15, 20
_MEMBERS_A_TABLE = 10


@dataclass(frozen=True)
class Report:
    """All that the report shows. A download runs outside the session, so it is gathered first."""

    result: Recommendation
    predictor: Named
    strategy: Named
    decision: dict[str, Any]
    settings: dict[str, str]
    link: str = ""
    link_note: str = ""
    rounds: Sequence[Round] = ()
    what_ifs: Sequence[str] = ()
    test: bool = True
    hidden: bool = False

    def html(self) -> str:
        """The whole file."""
        from jinja2 import Environment, StrictUndefined

        result, people, data = self.result, self.result.ballot.people, self.result.ballot.data
        pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        pages.filters |= {"percent": percent, "counted": counted}
        here = files(__package__)
        return pages.from_string((here / "report.html").read_text("utf-8")).render(
            report=self,
            result=result,
            data=data,
            style="".join(css.read_text("utf-8") for css in (here / "report.css", bars.STYLE)),
            day=f"{date.today().day} {date.today():%B %Y}",
            finding=headline(result)[0],
            last_round=last_round(result, self.rounds) if self.rounds else "",
            table=list_table(result, [""] * len(people)),
            wide=len(people) > _MEMBERS_A_TABLE,
            bars=bars.satisfaction_bars(result, () if self.hidden else self._about_members()),
            cohesiveness=cohesiveness(data, people),
            why=explain(result, result.items[0]),
            who_loses=who_loses(result, self.decision),
            bestsellers=self.test and against_bestsellers(result, self.predictor, self.strategy),
            curve=self._curve(),
            terms=[
                GLOSSARY[term] for term in ("score", "satisfaction", "threshold", "cohesiveness")
            ],
        )

    def _about_members(self) -> list[str]:
        data = self.result.ballot.data
        return [
            f"{taste_summary(data, person)} · {counted(len(person.items), data.noun)}"
            for person in self.result.ballot.people
        ]

    def _curve(self) -> list[tuple[int, float, float]]:
        """List length, group satisfaction and the worst-off member's."""
        lengths = sorted({*_LENGTHS, len(self.result.items)})
        curve = by_k(self.result.ballot, self.result.strategy, lengths, **self.decision)
        return list(zip(curve.ks.tolist(), curve.satisfaction, curve.worst_off, strict=True))


def anonymous(result: Recommendation) -> Recommendation:
    """The same result for Member 1, Member 2 and so on, so that no name or id is left to leak."""
    people = [
        replace(person, id=f"Member {number}", name=f"Member {number}")
        for number, person in enumerate(result.ballot.people, 1)
    ]
    return replace(result, ballot=replace(result.ballot, people=people))
