"""Run the named benchmarks, or all of them, and print one Markdown table."""

import argparse
import pkgutil
from importlib import import_module

import benchmarks
from benchmarks.harness import Row


def _amount(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def _line(row: Row) -> str:
    target = "" if row.target is None else f"{row.target:.3g}"
    if row.target is not None and row.ratio < row.target:
        target += " **missed**"
    ours, theirs = _amount(row.ours, row.unit), _amount(row.theirs, row.unit)
    cells = row.work, row.data, ours, row.beside, theirs, f"{row.ratio:.2f}", target, row.note
    return f"| {' | '.join(cells)} |"


def main() -> None:
    """A benchmark is any module here with a `run()` that yields rows."""
    names = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name != "__main__"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="modules of benchmarks/ (default: all)")
    chosen = parser.parse_args().names
    if unknown := set(chosen) - set(names):
        parser.error(f"no benchmark named {', '.join(sorted(unknown))}")
    print("| Work | Data | Ours | Beside | Theirs | Ratio | Target | Note |\n" + "|---" * 8 + "|")
    for name in chosen or names:
        for row in getattr(import_module(f"benchmarks.{name}"), "run", tuple)():
            print(_line(row), flush=True)


if __name__ == "__main__":
    main()
