"""What a study hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.figures import pages, pictures
from engine.figures.charts import Chart, Sheet
from engine.figures.pictures import Picture
from engine.io import safe_csv
from engine.methods import Registry
from engine.text import citations
from engine.text.studies import latex, notes
from engine.text.studies.terms import VARIABLES, Measure, value_label

PAPERS = "Reproduce the papers"
"""The `family` of the studies that test a paper's claims."""


class Claim(NamedTuple):
    """What a paper said, and what was found.

    Attributes
    ----------
    where : str
        The figure or table that it is about.
    said : str
    verdict : {"holds", "fails", "mixed", "tied", "unclear"}
    evidence : str

    Examples
    --------
    >>> import engine
    >>> engine.evaluation.study(engine.load("classroom"), "sparsity").claims[0].where
    'Conclusion'
    """

    where: str
    said: str
    verdict: str
    evidence: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Outcome:
    """The result of an experiment, ready to read, to draw and to publish.

    Attributes
    ----------
    data : Dataset
    finding : str
        The result in a sentence or two.
    runs : pandas.DataFrame
        A row for each member, group, fold or pair.
    summary : pandas.DataFrame
        Their means, with 95% intervals.
    measures : mapping
        What each measure in the summary is called, and how it is written.
    charts : mapping
        The description of each chart, by the name that `figure` takes.
    basis : str
        What data, groups and split it rests on.
    claims : sequence of Claim
    tables : mapping
        Any further tables.
    remarks : mapping
        A sentence on each of the `tables`, and on each measure where the reader chooses one.

    Examples
    --------
    >>> import engine
    >>> outcome = engine.evaluation.study(engine.load("classroom"), size=2, groups=10)
    >>> outcome.latex().splitlines()[0]
    '\\\\begin{table}'
    >>> "steck2019" in outcome.bibtex()
    True
    """

    data: Dataset
    finding: str
    runs: pd.DataFrame
    summary: pd.DataFrame
    measures: Mapping[str, Measure]
    charts: Mapping[str, Chart]
    basis: str
    claims: Sequence[Claim] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    remarks: Mapping[str, str] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """Sentences that qualify the result."""
        said = list(self.runs.attrs.get("notes", ()))
        return [*said, notes.GENERATED] if self.data.generated else said

    def figure(self, name: str | None = None) -> Picture:
        """Draw one chart as the Experiments page does, with its heading and what it rests on.

        Parameters
        ----------
        name : str, optional
            A key of `charts`. The first by default.

        Returns
        -------
        Picture
            Its `save` writes PNG or SVG.

        Raises
        ------
        InputError
            If there is no such chart.
        """
        name = next(iter(self.charts)) if name is None else name
        if name not in self.charts:
            raise InputError(f"There is no chart {name!r}. Choose from: {', '.join(self.charts)}.")
        return pictures.picture(self.charts[name], f"{self.basis} {notes.WHISKERS}")

    def latex(self, measures: str | Sequence[str] | None = None) -> str:
        """Write the summary as a LaTeX table, for the booktabs package.

        Parameters
        ----------
        measures : str or list of str, optional
            Keys of `measures`, one for each column. The first three by default.

        Returns
        -------
        str
            Each cell is a mean with its 95% interval. The caption says what it rests on.

        Raises
        ------
        InputError
            If a measure is unknown.
        """
        keys = [measures] if isinstance(measures, str) else measures or list(self.measures)[:3]
        if unknown := [key for key in keys if key not in self.measures]:
            known = ", ".join(self.measures)
            raise InputError(f"There is no measure {unknown[0]!r}. Choose from: {known}.")
        by = self.varied
        rows = []
        for setting, part in self.summary.groupby(by, sort=False):
            found = part.set_index("measure").reindex(keys)[["mean", "low", "high"]].to_numpy()
            names = [self.label(column, value) for column, value in zip(by, setting, strict=True)]
            rows.append((names, found.tolist()))
        headings = [VARIABLES.get(column, column.capitalize()) for column in by]
        return latex.table(headings, [self.measures[key] for key in keys], rows, self.basis)

    def bibtex(self) -> str:
        """A BibTeX entry for the source of each method used, and of any paper under test."""
        return citations.bibtex(self.runs.attrs.get("sources", ()))

    def csv(self, table: str = "runs") -> bytes:
        """Write a table as a CSV file that names its data and its split.

        Parameters
        ----------
        table : str
            "runs", "summary" or a key of `tables`.

        Returns
        -------
        bytes
            UTF-8 that a spreadsheet shows as it is. A group's members are one cell.

        Raises
        ------
        InputError
            If there is no such table.
        """
        tables = {"runs": self.runs, "summary": self.summary, **self.tables}
        if table not in tables:
            raise InputError(f"There is no table {table!r}. Choose from: {', '.join(tables)}.")
        rows = tables[table]
        if "members" in rows and rows["members"].dtype == object:
            rows = rows.assign(members=rows["members"].map("; ".join))
        if "split" not in rows:
            rows = rows.assign(split="; ".join(self.runs["split"].unique()))
        name = f"{self.data.name} (generated)" if self.data.generated else self.data.name
        return safe_csv(rows.assign(data=name, fingerprint=self.data.fingerprint))

    @property
    def varied(self) -> list[str]:
        """The summary's columns that tell its rows apart, other than the measure."""
        settings = list(self.summary.columns[: self.summary.columns.get_loc("measure")])
        return [name for name in settings if self.summary[name].nunique() > 1] or settings[:1]

    def label(self, column: str, value: object) -> str:
        """What to call a value in one of the columns that say what was run."""
        labels = self.runs.attrs.get("labels", {}).get(column, {})
        return labels.get(value) or value_label(column, value)

    def typical(self, point: Mapping[str, Any]) -> pd.Series:
        """Of the groups behind a row of the summary, the one that scored nearest to its mean."""
        behind = self.runs
        for name in [name for name in point if name in behind]:
            behind = behind[behind[name] == point[name]]
        measure = point["measure"]
        if "member" not in behind:
            return behind.iloc[_nearest(behind[measure], point["mean"])]
        group = behind.groupby(["split", "group"], sort=False).ngroup()
        nearest = _nearest(behind[measure].groupby(group).mean(), point["mean"])
        return as_groups(behind[group == nearest], [measure]).iloc[0]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {self.data.name}: {self.finding}>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Brief(Outcome):
    """The decision brief: an `Outcome` that also makes a slide and a one-page document.

    Attributes
    ----------
    sheet : Sheet
        Its headline, and the four `panels`, each with a question, an answer and a reason.
    strategy : str
        The strategy that it advises.

    Examples
    --------
    >>> import engine
    >>> brief = engine.evaluation.study(engine.load("classroom"), "brief", size=2, groups=10)
    >>> brief.sheet.panels[3].question
    'Who loses?'
    """

    sheet: Sheet
    strategy: str

    def slide(self) -> Picture:
        """The whole brief as a 16:9 picture."""
        return pictures.slide(self.sheet)

    def document(self) -> str:
        """The whole brief as a self-contained HTML file, which prints on one page."""
        return pages.document(self.sheet)


STUDIES: Registry[Outcome] = Registry("preset")
"""The ready-made experiments, by the key that `study` takes."""


def _nearest(values: pd.Series, target: float) -> int:
    return int((values - target).abs().fillna(np.inf).argmin())


def as_groups(members: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """From a row for each member to a row for each group, with the means of these measures."""
    keys = ["predictor", "strategy", "k", "size", "cohesion", "group", "data", "split"]
    groups = members.groupby(keys, sort=False)
    starts = np.unique(groups.ngroup(), return_index=True)[1]  # a group's rows lie together
    ids = [tuple(own) for own in np.split(members["member"].to_numpy(object), starts[1:])]
    runs = groups[list(measures)].mean().assign(members=ids).reset_index()
    runs.attrs = members.attrs
    return runs


def basis_of(data: Dataset, runs: pd.DataFrame) -> str:
    """What a table from `evaluate` rests on."""
    cohesions = runs["cohesion"].unique().tolist()
    keys = ["group"] if cohesions == ["real"] else ["size", "cohesion", "group", "split"]
    count = len(runs.drop_duplicates(keys))
    sizes, ks = (runs[name].unique().tolist() for name in ("size", "k"))
    parts = (
        notes.data_basis(data),
        notes.groups_basis(count, sizes, cohesions, ks),
        notes.split_basis(runs.attrs["hidden"], runs["split"].nunique()),
    )
    return " ".join(parts)
