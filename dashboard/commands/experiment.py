"""`tastemates experiment`: a preset or a grid of your own, with intervals and verdicts."""

from argparse import ArgumentParser, Namespace
from textwrap import fill

import pandas as pd

from dashboard.commands import Output, new_file, write_new
from dashboard.sources import open_source
from engine.cache import stored
from engine.errors import InputError
from engine.evaluation import running_on
from engine.evaluation.group_samples import HALF_RULES
from engine.evaluation.measures import GROUP_MEASURES, JUDGES
from engine.evaluation.studies import STUDIES, VERDICTS, Outcome, study
from engine.evaluation.studies.outcome import exported
from engine.evaluation.validation import PROTOCOLS
from engine.groups import STRATEGIES
from engine.groups.forming import COHESIONS
from engine.io import safe_csv
from engine.methods import number_or_text
from engine.predictors import PREDICTORS

_GRID = ("predictors", "strategies", "size", "k", "cohesion", "kept", "common", "judge")


def add_arguments(parser: ArgumentParser) -> None:
    """An option that is left out takes the preset's default."""
    add = parser.add_argument
    add("--preset", choices=list(STUDIES), help="default: bestsellers, or custom for a grid")
    add("--groups", type=int, metavar="N", help="how many groups of each kind")
    add("--seed", type=int, metavar="N", help="of the split and the groups (default: 0)")
    add("--half-rule", action="store_true", default=None, help="figures-2-4: the paper's groups")
    add("--protocol", choices=list(PROTOCOLS), help="table-4: how to split (default: 10-fold)")
    add("--literal", action="store_true", default=None, help="table-4: Eq. 1 as printed")
    add("--csv", type=new_file, metavar="FILE", help="a new file for every group, fold or pair")

    add = parser.add_argument_group("a grid: every combination is run").add_argument
    add("--predictors", nargs="+", metavar="KEY", help=", ".join(PREDICTORS))
    add("--strategies", nargs="+", metavar="KEY", help=", ".join(STRATEGIES))
    add("--size", nargs="+", type=int, metavar="N", help="group sizes (default: 5)")
    add("-k", "--k", nargs="+", type=int, metavar="N", help="list lengths (default: 10)")
    kinds = f"0 to 1, {', '.join(COHESIONS | HALF_RULES)} (default: random)"
    add("--cohesion", nargs="+", type=number_or_text, metavar="KIND", help=kinds)
    add("--kept", nargs="+", type=float, metavar="SHARE", help="of the training data (default: 1)")
    add("--threshold", type=float, metavar="SHARE", help="unhappy under (default: 0.6)")
    add("--judge", choices=list(JUDGES), help="whose measures to print (default: held-out)")
    add("--common", metavar="KEY", help="the predictor that is the common judge (default: match)")

    where = parser.add_argument_group("where to run")
    where.add_argument("--fresh", action="store_true", help="run even if the result is cached")
    add = where.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, metavar="N", help="local processes; -1 for all cores (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://127.0.0.1:8786")


def run(args: Namespace) -> Output:
    """Run the study, and lay out its finding, verdicts and means."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    preset = args.preset or ("custom" if given.keys() & _GRID else "bestsellers")
    known = {name for method in STUDIES.methods() for name in method.arguments}
    options = {name: value for name, value in given.items() if name in known}
    allowed = {*STUDIES[preset].arguments, *(["judge"] if preset == "custom" else [])}
    if stray := sorted(given.keys() & (known | {"judge"}) - allowed):
        raise InputError(f"--{stray[0].replace('_', '-')} does not apply to the {preset} preset.")
    data = open_source(args.data)
    with running_on(args.jobs, args.scheduler):
        fresh = args.fresh
        outcome = (
            study(data, preset, **options) if fresh else stored(study, data, preset, **options)
        )
    if args.csv:
        write_new(args.csv, safe_csv(exported(outcome.runs)))

    finding, shown = outcome.finding, outcome.summary
    if preset == "custom":
        judged = [k for k, m in GROUP_MEASURES.items() if m.judge == (args.judge or "held-out")]
        finding, shown = outcome.remarks[judged[0]], shown[shown["measure"].isin(judged)]
    return Output(
        "\n\n".join([f"{data.name}: {STUDIES[preset].label}", *_text(outcome, finding, shown)]),
        {
            "preset": preset,
            "finding": finding,
            "claims": [claim._asdict() for claim in outcome.claims],
            "summary": outcome.summary,
            "tables": outcome.tables,
            "remarks": outcome.remarks,
            "notes": outcome.notes,
        },
    )


def _text(outcome: Outcome, finding: str, summary: pd.DataFrame) -> list[str]:
    parts = [fill(finding, 100), _table(summary)]
    for claim in outcome.claims:
        evidence = fill(f"{VERDICTS[claim.verdict]}. {claim.evidence}", 98).replace("\n", "\n  ")
        parts.append(f"{claim.where}: {claim.said}\n  {evidence}")
    for name, table in outcome.tables.items():
        parts += [fill(outcome.remarks[name], 100), _table(table)]
    return parts + [fill(note, 100) for note in outcome.notes]


def _table(table: pd.DataFrame) -> str:
    """A summary as mean ± half its 95% interval, with a column for each measure."""
    if "measure" not in table:
        return table.to_string(index=False, float_format="{:.3f}".format)
    keys = list(table.columns[: list(table).index("measure")])
    keys = [key for key in keys if table[key].nunique() > 1] or keys[:1]
    cells = [
        f"{mean:.3f} ±{high - mean:.3f}".replace(" ±nan", "").replace("nan", "–")
        for mean, high in zip(table["mean"], table["high"], strict=True)
    ]
    wide = table.assign(cell=cells).pivot_table("cell", keys, "measure", "first", sort=False)
    return wide.reset_index().rename_axis(columns=None).to_string(index=False)
