"""From a data set to its timeline."""

from dataclasses import replace
from functools import cache
from typing import Any

from engine import progress
from engine.data.dataset import Dataset
from engine.errors import InputError, expect
from engine.network import corating, taste
from engine.network.detectors import DEFAULT_DETECTOR, DETECTORS
from engine.network.evidence import Linked
from engine.network.options import OPTIONS, Options, implied_rule
from engine.network.records import Records
from engine.network.timelines import Timeline, follow
from engine.network.windows import History, Window, history, period_edges
from engine.text import timeline as text
from engine.text.nouns import words

MOST_LINKS_IN_ALL, MOST_PAIRS_IN_ALL = 1_500_000, 2_000_000_000
"""Over all snapshots. Each is under a minute of work; the defaults stay inside at any size."""
_LINKING_SHARE = 0.7
"""Roughly the share of the time that goes on links, for the progress bar."""


def timeline(
    data: Dataset,
    *,
    rule: str | None = None,
    window: float | None = None,
    step: float | None = None,
    minimum: int | None = None,
    same_time: str | None = None,
    same_rating: str | None = None,
    links: int | None = None,
    detector: str = DEFAULT_DETECTOR,
    static: bool = False,
    **parameters: Any,
) -> Timeline:
    """Find which items belong together, and how that changes over time.

    The history is cut into overlapping windows. In each, items are linked and the links are
    divided into communities, which keep their ids from one snapshot to the next. Nothing later
    than a window shapes its links.

    Parameters
    ----------
    data : Dataset
        From `engine.load`. Without usable times it gives one snapshot.
    rule : {"taste", "paper"}, optional
        "taste" links the items that the same kind of people like. "paper" links those that
        enough people rate alike at the same time. The default is "taste", unless `minimum`,
        `same_time`, `same_rating` or ``links=0`` is given.
    window : float, optional
        The days that a snapshot holds. By default, four default steps.
    step : float, optional
        The days from one snapshot to the next. By default, about a twentieth of the history.
    minimum : int, optional
        The paper's rule: how many interactions make a link. Derived from the data by default.
    same_time : {"second", "minute", "hour", "day", "week", "month", "window"}, optional
        The paper's rule: how close in time two ratings must be. Derived by default.
    same_rating : {"equal", "close", "any"}, optional
        The paper's rule: how close in value two ratings must be. Derived by default.
    links : int, optional
        How many of its strongest links each item keeps: by default 6, or 3 under the paper's
        rule, where 0 keeps all.
    detector : str, default "labelrankt-joined"
        A key of `engine.DETECTORS`.
    static : bool, default False
        Make one snapshot of everything, whatever the times.
    **parameters
        The detector's own; see ``help(engine.DETECTORS[detector])``.

    Returns
    -------
    Timeline
        A sequence of `Snapshot`, with the communities' names and the changes that recur.

    Raises
    ------
    InputError
        If an option is out of range or belongs to the other rule, or if the options ask for
        too many snapshots or links.

    References
    ----------
    "Temporal community-based collaborative filtering to relieve from cold-start and sparsity
    problems" (MECS, 2018), for the paper's rule. Greenacre (2017), "Correspondence Analysis in
    Practice", for the default.

    Examples
    --------
    >>> import engine
    >>> found = engine.timeline(engine.load("music"), window=365.25, step=365.25)
    >>> found[-1]
    <Snapshot 2023: 600 items, 7 communities>
    >>> [event.kind for event in found.events]
    ['split', 'merge']
    """
    expect(data, Dataset, "engine.load")
    given = {
        "rule": rule,
        "window": window,
        "step": step,
        "minimum": minimum,
        "same_time": same_time,
        "same_rating": same_rating,
        "links": links,
    }
    for name, value in given.items():
        OPTIONS[name].check(name, value)
    DETECTORS[detector].check(parameters)
    rule = implied_rule(given)
    if links is None:
        links = taste.LINKS if rule == "taste" else corating.LINKS

    span = None if static else history(data)
    if span is None:
        window, step, windows = None, None, [Window()]
        same_time = same_time if static and data.times is not None else "window"
    else:
        window, step = span.lengths(window, step)
        windows = span.windows(window, step)
    options = Options(rule, window, step, None, None, None, links, detector, parameters)
    records, edges = Records.of(data), period_edges(windows)

    @cache
    def link(number: int, options: Options) -> Linked:
        return options.link(records, windows[number], edges)

    def probe(options: Options) -> list[Linked]:
        """Three windows from across the history."""
        progress.report(0, "Linking items")
        return [link(n, options) for n in sorted({len(windows) * k // 6 for k in (1, 3, 5)})]

    if rule == "paper":
        criteria = corating.candidate_criteria(data, same_time, same_rating, minimum)
        chosen = corating.first_that_links(criteria, lambda c: probe(_with(options, c)))
        options = _with(options, chosen)
    probed = probe(options)
    _refuse_excess(probed, len(windows) / len(probed))
    found = []
    for number in range(len(windows)):
        progress.report(_LINKING_SHARE * number / len(windows), "Linking items")
        found.append(link(number, options))
        _refuse_excess(found)
    snapshots = follow(data, windows, found, options, done=_LINKING_SHARE)
    return Timeline(data, snapshots, options, _notes(data, span, static, rule, found))


def _with(options: Options, criterion: corating.Criterion) -> Options:
    return replace(options, **criterion._asdict())


def _refuse_excess(found: list[Linked], scale: float = 1) -> None:
    """Refuse if the work on these windows, multiplied by `scale`, is too much."""
    if scale * sum(len(linked.links.edges) for linked in found) > MOST_LINKS_IN_ALL:
        raise InputError(
            f"These settings give over {MOST_LINKS_IN_ALL:,} links in all. "
            "Keep fewer links per item, or take a longer step."
        )
    if scale * sum(linked.pairs for linked in found) > MOST_PAIRS_IN_ALL:
        raise InputError(
            "These settings count too many pairs of ratings. "
            "Take a longer step, a shorter window or a shorter time that counts as together."
        )


def _notes(
    data: Dataset, span: History | None, static: bool, rule: str, found: list[Linked]
) -> list[str]:
    notes, records = [], words(data).records
    if span is None and not static:
        notes.append(text.static_note(data.times is not None, records))
    if span is not None and span.left_out:
        notes.append(text.left_out_note(span.left_out, records))
    if not any(len(linked.links.items) for linked in found):
        notes.append(text.no_links_note(rule, data.noun))
    if any(linked.shortlisted for linked in found):
        most = taste.MOST_ITEMS if rule == "taste" else corating.MOST_ITEMS
        notes.append(text.shortlist_note(most, data.noun))
    if (share := min(linked.sampled for linked in found)) < 1:
        notes.append(text.sample_note(share))
    return notes
