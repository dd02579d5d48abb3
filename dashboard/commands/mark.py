"""`tastemates mark`: mark a folder of students' answers to the Learn page's tasks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from dashboard.commands import Output, new_file, write_new
from engine import InputError, progress
from engine.io import safe_csv
from engine.tasks import mark, same_student

_LARGEST_FILE = 100_000
"""An answer file is under a kilobyte."""


def add_arguments(parser: ArgumentParser) -> None:
    """The folder, and where to write the marks."""
    about = "the students' answer files; folders inside it are searched too"
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=about)
    about = "also write the marks to a new CSV file"
    parser.add_argument("--out", type=new_file, metavar="FILE", help=about)


def run(args: Namespace) -> Output:
    """A row for every file, so that one that cannot be marked is seen and not skipped."""
    if not args.folder.is_dir():
        raise InputError(f"{args.folder} is not a folder.")
    files = [f for f in sorted(args.folder.rglob("*")) if f.is_file() and f.name[0] != "."]
    rows = []
    for done, file in enumerate(files):
        progress.report(done / len(files), "Marking")
        rows.append({"file": file.relative_to(args.folder).as_posix(), **_marks(file)})
    if not any("student" in row for row in rows):
        raise InputError(f"{args.folder} holds no answer file from the Learn page.")

    table = pd.DataFrame(rows).convert_dtypes()
    students = table["student"].map(same_student, na_action="ignore")
    repeated = students.notna() & students.duplicated(keep=False)
    table.loc[repeated, "note"] = "Another file has the same student."
    middle = table.columns.drop(["student", "file", "note"])
    table = table[["student", *middle, "file", "note"]]
    if args.out:
        write_new(args.out, safe_csv(table))
    return Output(table.astype(object).fillna("").to_string(index=False), table)


def _marks(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as opened:
            student, verdicts = mark(opened.read(_LARGEST_FILE))
    except OSError as error:
        return {"note": f"It cannot be read: {error.strerror}."}
    except InputError as refusal:
        return {"note": str(refusal)}
    points = {key: int(verdict.met) for key, verdict in verdicts.items()}
    return {"student": student, **points, "total": sum(points.values()), "note": ""}
