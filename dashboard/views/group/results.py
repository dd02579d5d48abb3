"""The list, and who is happy with it. The report reuses the words and the table."""

from collections.abc import Sequence
from html import escape

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.tables import heat_table, member_heading
from dashboard.components.text import counted, hinted, listed, notes, percent
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import settings
from dashboard.views.group import bars
from engine.groups import Ballot, Recommendation, decide, guarantee
from engine.groups.metrics import share
from engine.groups.tastes import cohesiveness
from engine.predictors import sameness

BESIDE_THE_BARS = 10
"""The table of a larger group needs the whole width of the page."""
_SAME_RANKING, _FULL_COVERAGE = 0.98, 0.995
_ROOM_FOR_TASTES = 7


def headline(result: Recommendation) -> tuple[str, ...]:
    """The finding, then the phrases in it to pick out."""
    top = result.ballot.data.labels[result.positions[0]]
    names, points = result.ballot.names, result.points
    order = np.argsort(result.satisfied, kind="stable")
    unhappy = [names[m] for m in order if result.unhappy[m]]
    best, worst = (f"{names[m]} ({points[m]}%)" for m in order[[-1, 0]])
    if len(names) == 1:
        verdict = f"{names[0]} is {points[0]}% satisfied with the list."
    elif not unhappy:
        verdict = f"Everyone is happy with the list; {worst} gets the least from it."
    elif len(unhappy) == len(names):
        verdict = f"Nobody is happy with the list; {best} comes closest."
    else:
        verb = "is" if len(unhappy) == 1 else "are"
        verdict = f"The list suits {best} best, and {listed(unhappy)} {verb} unhappy with it."
    return f"The top pick is {top}. {verdict}", top, *filter(None, [listed(unhappy)])


def context(result: Recommendation) -> str:
    """Who the list is for and how it was made, since the sidebar may be out of sight."""
    now, ballot = settings(), result.ballot
    size = len(ballot.people)
    who = counted(size, "member") if now.members else f"{counted(size, 'user')} drawn from the data"
    said = f"One list for {who}, from predicted scores. Strategy: {result.label}."
    if result.strategy == "average":
        return said
    plain = cached(decide, ballot, "average", now.k, **current.decision("average"))
    before, after = plain.points, result.points
    change = after - before
    moves = [
        f"{ballot.people[m].name} {verb} from {before[m]}% to {after[m]}%"
        for m, verb, sign in ((change.argmax(), "rises", 1), (change.argmin(), "falls", -1))
        if sign * change[m] > 0
    ]
    return f"{said} Next to Average, {listed(moves)}." if moves else said


def list_table(result: Recommendation, tastes: Sequence[str]) -> str:
    """Every member's score for every listed item, as HTML."""
    ballot, data = result.ballot, result.ballot.data
    shown, fallback = (cells[:, result.positions].T for cells in ballot.predicted)
    rated = ballot.model.predicts_ratings
    if rated:
        shades = (shown - data.scale.low) / data.scale.span
    else:  # as shares of the best candidate, a member's column averages to their satisfaction
        shades = shown = share(shown, ballot.scores.max(axis=1))
    texts = [
        [(f"{s:.1f}" if rated else percent(s)) + "†" * f for s, f in zip(row, marks, strict=True)]
        for row, marks in zip(shown.tolist(), fallback.tolist(), strict=True)
    ]
    rows = [
        f'<span class="rank">{rank}</span>{escape(label)}'
        for rank, label in enumerate(data.labels[result.positions], 1)
    ]
    columns = [
        member_heading(m, *who) for m, who in enumerate(zip(ballot.names, tastes, strict=True))
    ]
    return heat_table(data.noun.capitalize(), rows, columns, texts, shades**2)


def show_list(result: Recommendation) -> None:
    """The table, with whatever qualifies it."""
    ballot, data = result.ballot, result.ballot.data
    people = ballot.people
    roomy = len(people) <= _ROOM_FOR_TASTES
    unit = "Predicted ratings." if ballot.model.predicts_ratings else "100% is their best option."
    st.subheader("How much each member would like it", help=f"{tip('score')} {unit}")
    tastes = [current.taste(person) if roomy else "" for person in people]
    table = list_table(result, tastes)
    st.html(f'<div class="even">{table}</div>')

    small_print = [*result.notes, *ballot.model.notes]
    if fallbacks := int(ballot.predicted.fallback[:, result.positions].sum()):
        small_print.append(f"† {counted(fallbacks, 'fallback')}. {tip('fallback')}")
    if (covered := ballot.coverage.mean()) < _FULL_COVERAGE:
        small_print.append(
            f"The predictor's coverage is {percent(covered)}: its other scores for these members "
            "and candidates are fallbacks."
        )
    if proof := guarantee(result):
        small_print.append(proof)
    notes(small_print)
    all_known = all(len(person.items) for person in people)  # else it is not the predictor's doing
    if len(people) > 1 and all_known and cached(_sameness, ballot) > _SAME_RANKING:
        st.warning(
            f"This predictor ranks the {markdown_safe(data.noun)}s almost identically for all "
            "members, so their satisfaction says little about their own tastes.",
            icon=":material/content_copy:",
        )


def _sameness(ballot: Ballot) -> float:
    return sameness(ballot.scores)


def show_satisfaction(result: Recommendation) -> None:
    """The group's three figures, and a bar for each member."""
    people = result.ballot.people
    st.subheader("Who is happy with the list", help=tip("satisfaction"))
    alike = cached(cohesiveness, result.ballot.data, tuple(people))
    figures = {
        "group-satisfaction": percent(result.group_satisfaction),
        "dissatisfaction": f"{result.unhappy.sum()} of {len(people)}",
        "cohesiveness": "–" if alike is None else percent(alike),
    }
    st.html(bars.STYLE)
    st.html(
        bars.satisfaction_bars(result)
        + '<dl class="figures">'
        + "".join(
            f"<div><dt>{hinted(GLOSSARY[term].label, tip(term))}</dt><dd>{value}</dd></div>"
            for term, value in figures.items()
        )
        + "</dl>"
    )
