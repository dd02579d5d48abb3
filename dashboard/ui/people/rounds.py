"""Recording what the group picked, so that the next list can make it up to whoever lost out."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from dashboard.ui.people import members, store
from dashboard.ui.people.store import action
from dashboard.ui.state import settings, update
from dashboard.ui.text import markdown_safe, percent
from engine import InputError
from engine.groups import STRATEGIES, Recommendation, metrics
from engine.workspace import Round

_MAKE_UP = "sdaa"


def remembering() -> dict[str, str]:
    """The changes of settings, if any, that make the list heed earlier rounds."""
    now = settings()
    strategy = now.strategy if _remembers(now.strategy) else _MAKE_UP
    return {"strategy": strategy, "combine": "predictions"}


def last_round(result: Recommendation, rounds: Sequence[Round], names: Sequence[str]) -> str:
    """What was picked last, who got the least from it, and whether this list makes up for that."""
    ballot = result.ballot
    picked = ballot.data.positions([past.item for past in reversed(rounds)])
    got = metrics.satisfaction(ballot.scores_of(np.r_[picked, ballot.candidates]), np.array([0]))
    sentence = f"Last pick: {ballot.data.labels[picked[0]]}."
    if not np.ptp(got):
        return sentence
    sentence += f" {names[got.argmin()]} got the least from it ({percent(got.min())})"
    if _heeds(result):
        return f"{sentence}, so this list leans their way."
    return f"{sentence}, which this way of deciding ignores."


def pick_panel(result: Recommendation) -> None:
    """Choose from the list or veto from it, and see the rounds so far."""
    data, people = result.ballot.data, result.ballot.people
    labels = dict(zip(result.items, data.labels[result.positions], strict=True))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        item = st.selectbox(
            "Your choice",
            result.items,
            format_func=labels.__getitem__,
            filter_mode=None,
            width=360,
            label_visibility="collapsed",
        )
        st.button(
            "We picked this",
            icon=":material/check:",
            type="primary",
            help="Records a round, so that the next list favours whoever lost out.",
            on_click=action(_pick, result, item),
        )
        veto = partial(update, veto=(*settings().veto, item))
        st.button("Veto", icon=":material/block:", help="Rules it out.", on_click=veto)
    if not (rounds := members.rounds(data, people)):
        return
    story = last_round(result, rounds, [person.name for person in people])
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Round {len(rounds) + 1}.** {markdown_safe(story)}", width="content")
        if not _heeds(result) and len(people) > 1:
            st.button("Make up for it", on_click=partial(update, **remembering()))
        undo = action(store.own_workspace().undo_round, rounds[-1].number)
        st.button("Undo the pick", icon=":material/undo:", type="tertiary", on_click=undo)
        if len(rounds) > 1:
            with st.popover("All picks", type="tertiary"):
                for past in rounds:
                    st.text(f"{past.day} · {data.labels[data.positions([past.item])[0]]}")


def _remembers(strategy: str) -> bool:
    return "past" in STRATEGIES[strategy].arguments


def _heeds(result: Recommendation) -> bool:
    return _remembers(result.strategy) and result.combine == "predictions"


def _pick(result: Recommendation, item: str) -> None:
    if len(result.ballot.candidates) == 1:
        raise InputError("This is the last candidate, so there is no next round to record it for.")
    store.own_workspace().add_round(store.data_key(), result.ballot.members, item)
    update(members=tuple(result.ballot.members), **remembering())
