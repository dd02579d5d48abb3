"""`tastemates experiment`: a preset or a grid of your own, with intervals and verdicts."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from math import isnan
from pathlib import Path
from textwrap import fill

import pandas as pd

from dashboard.commands import Output, new_file, write_new
from dashboard.sources import open_source
from engine.cache import stored
from engine.data import Dataset
from engine.errors import InputError
from engine.evaluation import STUDIES, Brief, Outcome, running_on, study
from engine.evaluation.baselines import BASELINES
from engine.evaluation.grid import usual_split
from engine.evaluation.group_samples import HALF_RULES
from engine.groups import MEASURES, STRATEGIES
from engine.groups.forming import COHESIONS
from engine.io import read_scores
from engine.methods import number_or_text
from engine.predictors import PREDICTORS, ScoreTable
from engine.text.studies.brief import TODAY
from engine.text.studies.papers import PROTOCOLS
from engine.text.studies.terms import JUDGES, VERDICTS

_GRID = {"predictors", "strategies", "size", "k", "cohesion", "kept", "common", "judge"}
_GRID |= {"scores", "test", "truth"}
_ONLY_FOR = {"judge": "custom", "slide": "brief", "document": "brief"}
_PICTURES = ".png", ".svg"
_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    """An option that is left out takes the preset's default."""
    add = parser.add_argument
    add("--preset", choices=list(STUDIES), help="default: bestsellers, or custom for a grid")
    add("--groups", type=int, metavar="N", help="draw so many (default: the data's own, if any)")
    add("--seed", type=int, metavar="N", help="of the split and the groups (default: 0)")
    add("--splits", type=int, metavar="N", help="brief, calibration: how many (default: 5)")
    add("--against", choices=list(TODAY), help="brief: beside which list members lose")
    add("--by", metavar="COLUMN", help="brief: split the losers by a column of the table of people")
    add("--half-rule", action="store_true", default=None, help="figures-2-4: the paper's groups")
    add("--protocol", choices=list(PROTOCOLS), help="table-4: how to split (default: 10-fold)")
    add("--literal", action="store_true", default=None, help="table-4: Eq. 1 as printed")

    add = parser.add_argument_group("a grid: every combination is run").add_argument
    add("--predictors", nargs="+", metavar="KEY", help=", ".join(PREDICTORS))
    add("--scores", type=Path, metavar="FILE", help="a table of user, item, score and split")
    add("--strategies", nargs="+", metavar="KEY", help=", ".join([*STRATEGIES, *BASELINES]))
    add("--size", nargs="+", type=int, metavar="N", help="sizes of drawn groups (default: 5)")
    add("-k", "--k", nargs="+", type=int, metavar="N", help="list lengths (default: 10)")
    kinds = f"0 to 1, {', '.join([*COHESIONS, *HALF_RULES])} (default: random)"
    add("--cohesion", nargs="+", type=number_or_text, metavar="KIND", help=kinds)
    add("--kept", nargs="+", type=float, metavar="SHARE", help="of the training data (default: 1)")
    add("--test", type=Path, metavar="FILE", help="a table to hide: user or group, and item")
    add("--truth", choices=["ratings", "choices"], help="what to hide (default: ratings)")
    add("--measure", choices=list(MEASURES), help="of satisfaction (default: share)")
    add("--threshold", type=float, metavar="SHARE", help="dissatisfied under (default: 0.5)")
    add("--judge", choices=list(JUDGES), help="whose measures to print (default: held-out)")
    add("--common", metavar="KEY", help="the predictor that is the common judge (default: match)")

    add = parser.add_argument_group("new files to write").add_argument
    add("--csv", type=new_file, metavar="FILE", help="every member, group, fold or pair")
    add("--figure", type=_ending(*_PICTURES), metavar="FILE", help="a chart, as .png or .svg")
    add("--chart", metavar="NAME", help="which chart that is (default: the first)")
    add("--latex", type=new_file, metavar="FILE", help="a table with intervals")
    add("--bibtex", type=new_file, metavar="FILE", help="the sources of the methods used")
    add("--slide", type=_ending(*_PICTURES), metavar="FILE", help="brief: 16:9, as .png or .svg")
    add("--document", type=_ending(".html"), metavar="FILE", help="brief: one page, as .html")
    about = "run nothing, and write the split on which to train --scores"
    add("--export-split", type=new_file, metavar="FOLDER", help=about)

    where = parser.add_argument_group("where to run")
    where.add_argument("--fresh", action="store_true", help="run even if the result is cached")
    add = where.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="local processes; -1 for all cores (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://127.0.0.1:8786")


def _ending(*suffixes: str) -> Callable[[str], Path]:
    def new_file_of_a_kind(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise ArgumentTypeError(f"{text} must end in {' or '.join(suffixes)}")
        return new_file(text)

    return new_file_of_a_kind


def run(args: Namespace) -> Output:
    """Run the study, write any files, and lay out its finding, verdicts and means."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    preset = args.preset or _usual_preset(given)
    options = _options(preset, given)
    data = open_source(args.data)
    if args.export_split:
        return _export_split(data, args)
    if args.scores:
        table, left_out = read_scores(args.scores, data)
        scores = ScoreTable(data, table, args.scores.stem)
        scores.notes += left_out
        options["predictors"] = [scores, *(args.predictors or [])]
    with running_on(args.jobs, args.scheduler):
        if args.fresh or args.scores or args.test:  # the cache would not notice an edited file
            outcome = study(data, preset, **options)
        else:
            outcome = stored(study, data, preset, **options)
    for path, content in list(_files(outcome, args)):  # all are made before any is written
        write_new(path, content)

    finding, shown = outcome.finding, outcome.summary
    if preset == "custom":
        judged = [k for k, m in outcome.measures.items() if m.judge == (args.judge or "held-out")]
        finding, shown = outcome.remarks[judged[0]], shown[shown["measure"].isin(judged)]
    title = f"{data.name}: {STUDIES[preset].label}"
    return Output(
        "\n\n".join([title, fill(finding, _WIDTH), *_text(outcome, shown)]),
        {
            "preset": preset,
            "finding": finding,
            "basis": outcome.basis,
            "answers": _answers(outcome),
            "claims": [claim._asdict() for claim in outcome.claims],
            "summary": outcome.summary,
            "tables": dict(outcome.tables),
            "remarks": dict(outcome.remarks),
            "notes": outcome.notes,
        },
    )


def _usual_preset(given: dict[str, object]) -> str:
    if given.keys() & {"slide", "document", "against", "by"}:
        return "brief"
    return "custom" if given.keys() & _GRID else "bestsellers"


def _options(preset: str, given: dict[str, object]) -> dict[str, object]:
    """The preset's own options. One that belongs to another preset is refused, not ignored."""
    own = set(STUDIES[preset].arguments)
    known = {name for method in STUDIES.values() for name in method.arguments}
    allowed = own | {name for name, owner in _ONLY_FOR.items() if owner == preset}
    allowed |= {"scores"} if "predictors" in own else set()
    if stray := sorted(given.keys() & {*known, *_ONLY_FOR, "scores"} - allowed):
        raise InputError(f"--{stray[0].replace('_', '-')} does not apply to the {preset} preset.")
    return {name: value for name, value in given.items() if name in own}


def _export_split(data: Dataset, args: Namespace) -> Output:
    draws = args.groups or args.size or args.cohesion
    split = usual_split(data, None if draws else data.groups, seed=args.seed or 0)
    split.save(args.export_split)
    advice = (
        f"Wrote {split.id} to {args.export_split}. Train your model on train.csv alone, and give "
        "--scores a CSV file of user, item, score and that file's split column."
    )
    return Output(fill(advice, _WIDTH), {"split": split.id, "folder": str(args.export_split)})


def _files(outcome: Outcome, args: Namespace) -> Iterator[tuple[Path, bytes]]:
    if args.csv:
        yield args.csv, outcome.csv()
    if args.figure:
        yield args.figure, outcome.figure(args.chart).encoded(args.figure.suffix)
    if args.latex:
        yield args.latex, outcome.latex().encode()
    if args.bibtex:
        yield args.bibtex, outcome.bibtex().encode()
    if isinstance(outcome, Brief) and args.slide:
        yield args.slide, outcome.slide().encoded(args.slide.suffix)
    if isinstance(outcome, Brief) and args.document:
        yield args.document, outcome.document().encode()


def _answers(outcome: Outcome) -> list[dict[str, str]]:
    panels = outcome.sheet.panels if isinstance(outcome, Brief) else ()
    return [{"question": p.question, "answer": p.answer, "reason": p.reason} for p in panels]


def _text(outcome: Outcome, summary: pd.DataFrame) -> Iterator[str]:
    def indented(heading: str, body: str) -> str:
        return f"{heading}\n{fill(body, _WIDTH, initial_indent='  ', subsequent_indent='  ')}"

    for each in _answers(outcome):
        yield indented(each["question"], f"{each['answer']}. {each['reason']}")
    yield _means(summary, outcome.varied)
    for claim in outcome.claims:
        yield indented(
            f"{claim.where}: {claim.said}", f"{VERDICTS[claim.verdict]}. {claim.evidence}"
        )
    for name, remark in outcome.remarks.items():
        if name not in outcome.measures:
            yield fill(remark, _WIDTH)
        if name in outcome.tables:
            yield outcome.tables[name].to_string(index=False, float_format="{:.3f}".format)
    for note in dict.fromkeys([outcome.basis, *outcome.notes]):
        yield fill(note, _WIDTH)


def _means(summary: pd.DataFrame, keys: list[str]) -> str:
    """A summary as mean ± half its 95% interval, with a column for each measure."""

    def cell(mean: float, high: float) -> str:
        if isnan(mean):
            return "–"
        return f"{mean:.3f}" if isnan(high) else f"{mean:.3f} ±{high - mean:.3f}"

    cells = summary.assign(cell=list(map(cell, summary["mean"], summary["high"])))
    wide = cells.pivot_table("cell", keys, "measure", "first", sort=False)
    return wide.reset_index().rename_axis(columns=None).to_string(index=False)
