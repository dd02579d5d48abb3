"""The current group in each snapshot: its list, and how satisfied its members would have been."""

from functools import partial

import htpy as h
import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components import charts, text
from dashboard.components.glossary import tip
from dashboard.markup import chart_safe, markdown_safe, show
from dashboard.session import current
from dashboard.session.state import control, settings, update
from dashboard.views.timeline import parts
from dashboard.views.timeline.view import Shown, group_lists, predictor_over_time
from engine.evaluation.over_time import MOST_RATINGS, SHORTLIST, GroupAtSnapshot, turnover
from engine.groups import STRATEGIES
from engine.network import Timeline
from engine.predictors import PREDICTORS
from engine.text.nouns import words

_MOST_ROWS = 24
_NO_FUTURE = (
    "Each list is learnt from its snapshot's window and from what the members had rated by its "
    "end, never from anything later. A member joins with their first rating; a guest is there "
    "throughout. So the lists and the satisfaction differ from the Group page's."
)


def group(shown: Shown) -> None:
    """The finding, this snapshot's list, and satisfaction and ranks over time."""
    timeline, view = shown.timeline, shown.view
    now, found = settings(), group_lists(shown.drawing)
    satisfaction = pd.DataFrame([then.satisfaction for then in found]).reset_index(drop=True)
    means = satisfaction.mean(axis=1).dropna()
    if means.empty:
        st.info(markdown_safe(found[-1].note), icon=":material/info:")
        return
    changed = turnover(found)
    low, high = text.percent(means.min()), text.percent(means.max())
    if changed is None:
        text.finding(f"The group's satisfaction with its list is {low}.", low)
    else:
        share, span = text.percent(changed), f"{low} to {high}"
        sentence = f"At each step about {share} of the group's list is new"
        text.finding(f"{sentence}, and its satisfaction runs from {span}.", share, span)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.toggle("Mark on the network", **control("marks", view.marks == "group", _mark))
        st.page_link("app_pages/group.py", label="Change the group", icon=":material/groups:")
    method = (
        f"{PREDICTORS[predictor_over_time()].label}, by {STRATEGIES[now.strategy].label.lower()}."
    )
    if predictor_over_time() != current.predictor():
        method += " Your file of scores has no past, so it is not used here."
    if any(then.sampled for then in found):
        method += (
            f" A large window is cut to its {SHORTLIST:,} most popular {timeline.data.noun}s, and "
            f"to a sample of its users with about {MOST_RATINGS:,} "
            f"{words(timeline.data).records} at most."
        )
    if len(timeline) == 1:
        _list(shown, found)
        text.notes([method])
        return
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**Satisfaction** · dashed: the threshold", help=tip("satisfaction"))
        _satisfaction(timeline, view.step, satisfaction)
    with right:
        st.markdown(f"**The list** · {found[view.step].label}")
        _list(shown, found)
    st.markdown("**How the list changes** · each number is a place on it")
    _ranks(timeline, view.step, found)
    text.notes([method, _NO_FUTURE])


def _mark(on: bool) -> None:
    update(marks="group" if on else "")


def _satisfaction(timeline: Timeline, step: int, satisfaction: pd.DataFrame) -> None:
    people = current.people()
    hover = "%{text}<br>%{fullData.name}: <b>%{y:.0%}</b><extra></extra>"
    mean = {"color": "rgba(138,148,160,0.55)", "width": 7}
    common = {"type": "scatter", "mode": "lines+markers", "text": [s.label for s in timeline]}
    traces = [{"y": satisfaction.mean(axis=1).to_numpy(), "name": "Group", "line": mean}]
    traces += [
        {
            "y": satisfaction[person.id].to_numpy(),
            "name": chart_safe(person.name, 18),
            "line": {"color": charts.colour(position), "width": 1.8},
            "marker": {"size": 6, "symbol": charts.symbol(position)},
        }
        for position, person in enumerate(people)
    ]
    figure = charts.figure(
        [common | trace | {"hovertemplate": hover} for trace in traces],
        height=330 + 7 * len(people),  # the legend takes a row for every few members
        xaxis=parts.time_axis(timeline),
        yaxis=charts.axis("Satisfaction", tickformat=".0%", range=[0, 1.03]),
        shapes=[parts.playhead(step), charts.rule("y", current.threshold())],
    )
    charts.show(figure, "satisfaction_over_time", "Each member's satisfaction in each snapshot.")


def _list(shown: Shown, found: list[GroupAtSnapshot]) -> None:
    step = shown.view.step
    then = found[step]
    if then.note:
        first = next(number for number, other in enumerate(found) if not other.note)
        st.caption(markdown_safe(then.note))
        st.button("Go to the first list", on_click=partial(update, snapshot=first))
        return
    before = (found[step - 1].recommended if step else []) or then.recommended
    homes, new = shown.snapshot.communities, [" ", h.b(".new")["new"]]
    rows = [
        (
            str(rank),
            [parts.title(shown, item), None if item in before else new],
            parts.tag(shown, homes.get(item)),
        )
        for rank, item in enumerate(then.recommended, 1)
    ]
    show(parts.table("The list", ["#", shown.timeline.data.noun.capitalize(), "Community"], rows))
    parts.listen(shown)


def _ranks(timeline: Timeline, step: int, found: list[GroupAtSnapshot]) -> None:
    """A row for each of the items listed most often, in the order in which they first appear."""
    ranks = pd.DataFrame(
        [
            pd.Series(np.arange(len(m.recommended)) + 1, index=pd.Index(m.recommended, dtype=str))
            for m in found
        ]
    )
    often = ranks.count().nlargest(_MOST_ROWS).index
    shown = ranks.loc[:, ranks.columns.isin(often)].T
    labels = list(timeline.data.labels_of(shown.index).values())
    heat = {
        "type": "heatmap",
        "z": shown.astype(object).where(shown.notna(), None).to_numpy().tolist(),
        "text": [[f"{chart_safe(label)}<br>{m.label}" for m in found] for label in labels],
        "texttemplate": "%{z}",
        "hovertemplate": "%{text}: <b>number %{z}</b><extra></extra>",
        "colorscale": [[0, "#0b6fb3"], [1, "#bcdcf3"]],
        **{"showscale": False, "hoverongaps": False, "xgap": 2, "ygap": 2},
    }
    rows = {
        "tickvals": list(range(len(labels))),
        "ticktext": [chart_safe(t, 30) for t in labels],
    }
    figure = charts.figure(
        [heat],
        height=70 + 21 * len(labels),
        xaxis=parts.time_axis(timeline, 7),
        yaxis=charts.axis(autorange="reversed", showgrid=False, zeroline=False) | rows,
        shapes=[parts.playhead(step)],
        margin={"l": 8, "r": 8, "t": 0, "b": 8},
    )
    with st.container(key="wide_ranks"):
        charts.show(figure, "ranks", "The place of each item on the list in each snapshot.")
    if len(shown) < ranks.shape[1]:
        st.caption(f"The {len(shown)} listed most often, of {ranks.shape[1]}.")
