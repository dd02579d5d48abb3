"""Getting a visitor their result, through the server's queue."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import file_name
from dashboard.jobs import Job, at_hand, queued, show_progress, started
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import settings
from dashboard.views.experiments.controls import Options
from engine.cache import stored
from engine.data import Dataset
from engine.evaluation import Outcome, study
from engine.evaluation.grid import usual_split
from engine.evaluation.studies.pooling import SPLITS, Part, seeds
from engine.predictors import ScoreTable

LARGE = 2_000_000
"""On more ratings than this, an experiment takes minutes and gigabytes, so it waits to be run."""
_PATIENCE_SECONDS = 0.5
"""A result that comes from the disk in this time needs no progress bar."""
_QUICK_ROWS = 60_000
"""So many members' results are summed up in about a fifth of a second."""

Result = TypeVar("Result", bound=Outcome)


class Splits(NamedTuple):
    """A pooled study so far: the `parts` to show, and how many of its `jobs` had `finished`."""

    parts: tuple[Part, ...]
    jobs: list[Job[Part]]
    finished: int

    def concluded(self, conclude: Callable[..., Result], *view: Any) -> Result:
        """The outcome so far. The usual one takes too little time to wait for a turn."""
        is_quick = sum(len(part.members) for part in self.parts) <= _QUICK_ROWS
        return (cached if is_quick else queued)(conclude, current.dataset(), self.parts, *view)

    def follow(self) -> None:
        """Draw the progress of the rest, and the page again as each arrives."""
        show_progress(*self.jobs, label="Testing on more hidden data")
        if any(job.done for job in self.jobs[self.finished :][:1]):  # while the page was drawn
            st.rerun()


def outcome(preset: str, options: Options, first_look: Options | None = None) -> Outcome | None:
    """The result, or None after drawing how far it is or why it is not running.

    With a `first_look`, the result of a cheaper run with these changes stands in meanwhile.
    """
    call = _call(study, options, preset)
    if not _may_start(call, options):
        return None
    *early, job = _carried_on(call, [options | first_look, options] if first_look else [options])
    job.wait(_PATIENCE_SECONDS)
    show_progress(job)
    show_progress(*early, quiet=True)
    if job.done:
        return job.result()
    if early and early[0].done:
        st.caption("Below are early results from one quick test. The full run may differ.")
        return early[0].result()
    if not job.stopped:
        st.caption("It carries on while you look at other experiments or pages.")
    return None


def splits(
    run: Callable[..., Part], options: Options, first_look: Options | None = None
) -> Splits | None:
    """The splits that are done, in order and with no gap, or None after drawing why none is.

    The page waits for the first split, or for a cheaper `first_look` at it with these changes.
    The rest start after that, so that they cannot slow it.
    """
    call = _call(run, options)
    each = [options | {"seed": seed} for seed in seeds(options["seed"], SPLITS.default)]
    each = each[:1] if score_tables(options) else each
    first = each[0] | (first_look or {})
    if not _may_start(call, first):
        return None
    if not at_hand(*call, **first):
        _carried_on(call, [first])
    early = queued(*call, **first)
    jobs = _carried_on(call, each)
    done = tuple(job.result() for job in takewhile(lambda job: job.done, jobs))
    return Splits(done or (early,), jobs, len(done))


def score_tables(options: Options) -> list[ScoreTable]:
    """The uploaded scores among the predictors."""
    given = options.get("predictors")
    given = given if isinstance(given, tuple) else (given,)
    return [each for each in given if isinstance(each, ScoreTable)]


def _call(function: Callable[..., Any], options: Options, *more: Any) -> tuple[Any, ...]:
    """Results stay on disk, but not those of uploaded scores, which a visitor may delete."""
    call = function, current.dataset(), *more
    return call if score_tables(options) else (stored, *call)


def _carried_on(call: tuple[Any, ...], each: Sequence[Options]) -> list[Job[Any]]:
    """Jobs that outlive a look at something else, in place of this study's earlier ones."""
    under_way = st.session_state.setdefault("_experiments", {})
    jobs = [started(*call, **options).carry_on() for options in each]
    for earlier in under_way.get(settings().study, ()):
        if earlier not in jobs:
            earlier.stop()
    under_way[settings().study] = [job for job in jobs if not job.done]
    return jobs


def _may_start(call: tuple[Any, ...], options: Options) -> bool:
    """Whether to run now. If not, this has drawn what the visitor can do about it."""
    data = current.dataset()
    untied = [table for table in score_tables(options) if not table.split]
    if untied and settings().study != "choices":
        _offer_split(data, untied[0].name, options)
        return False
    if data.observed.nnz <= LARGE or at_hand(*call, **options):
        return True
    asked = data.fingerprint, settings().study, repr(options)
    if st.session_state.get("_experiment_asked") != asked:
        st.info(
            "On data this large, an experiment can take several minutes.", icon=":material/info:"
        )
        st.button(
            "Run",
            type="primary",
            icon=":material/play_arrow:",
            on_click=lambda: st.session_state.update(_experiment_asked=asked),
        )
    return st.session_state.get("_experiment_asked") == asked


def _offer_split(data: Dataset, name: str, options: Options) -> None:
    """Scores that were trained on everything have seen whatever a test could hide."""
    ids = options["groups"]
    groups = None if isinstance(ids, int) else {group: data.groups[group] for group in ids}
    st.info(
        f"**{markdown_safe(name)} cannot be tested yet.** A fair test needs scores from a model "
        "that never saw the hidden data. Download the split, train your model on its `train.csv`, "
        "and upload the new scores on the Data page with that file's `split` column.",
        icon=":material/info:",
    )
    st.download_button(
        "Download the split (zip)",
        lambda: usual_split(data, groups).archive(),
        file_name("split.zip", data),
        "application/zip",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
