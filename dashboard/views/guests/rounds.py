"""Recording what the group picked, so that the next list can make it up to whoever lost out."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from dashboard.components.glossary import tip
from dashboard.components.text import listed, percent
from dashboard.markup import markdown_safe
from dashboard.session import members, store
from dashboard.session.state import settings, update
from dashboard.session.store import action
from engine import InputError
from engine.groups import STRATEGIES, Recommendation, metrics
from engine.workspace import Round, Workspace

_MAKE_UP = "sdaa"


def show_group(ids: tuple[str, ...]) -> None:
    """Make these people the group, and heed their earlier rounds if they have any."""
    update(members=ids, weights=())
    if store.read(Workspace.rounds, store.data_key(), ids, otherwise=list[Round]()):
        _heed_rounds()


def last_round(result: Recommendation, rounds: Sequence[Round]) -> str:
    """What was picked last, who got the least from it, and whether this list makes up for that."""
    ballot = result.ballot
    (picked,) = ballot.data.positions([rounds[-1].item])
    got = metrics.satisfaction(ballot.scores_of(np.r_[picked, ballot.candidates]), np.array([0]))
    sentence = f"The last pick was {ballot.data.labels[picked]}."
    losers = [
        person.name for person, own in zip(ballot.people, got, strict=True) if own == min(got)
    ]
    if len(losers) == len(got):
        return sentence
    sentence += f" {listed(losers)} got the least from it ({percent(got.min())})"
    if _heeds(result):
        return f"{sentence}, so this list leans their way."
    return f"{sentence}, which this way of deciding ignores."


def pick_panel(result: Recommendation) -> None:
    """Choose from the list or veto from it. For a horizontal container."""
    labels = result.ballot.data.labels_of(result.items)
    item = st.selectbox(
        "Your choice",
        result.items,
        format_func=labels.__getitem__,
        filter_mode=None,
        width=360,
        label_visibility="collapsed",
    )
    # No callbacks: they would miss the first tap on a page that was left open over a restart.
    # The keys tie a tap to the item that was on show, so a double tap cannot take the next one.
    about = "Records a round, so that the next list favours whoever lost out."
    if st.button(
        "We picked this", f"pick_{item}", icon=":material/check:", type="primary", help=about
    ):
        action(_pick, result, item)()
        st.rerun()
    if st.button("Veto", f"veto_{item}", icon=":material/block:", help=tip("veto")):
        update(veto=(*settings().veto, item))
        st.rerun()


def history(result: Recommendation) -> None:
    """The last pick and the vetoes, each with the way to take it back."""
    data, people = result.ballot.data, result.ballot.people
    rounds = members.rounds(data, people)
    vetoed = [item for item in settings().veto if item in data.items]
    if not rounds and not vetoed:
        return
    box = st.container(key="history", border=True, gap="xsmall")
    line = partial(box.container, horizontal=True, vertical_alignment="center", gap="xsmall")
    undo = partial(st.button, icon=":material/undo:", type="tertiary")
    if rounds:
        with line():
            story = markdown_safe(last_round(result, rounds))
            st.markdown(f"**Round {len(rounds) + 1}.** {story}", width="content")
            if not _heeds(result) and len(people) > 1:
                st.button("Make up for it", on_click=_heed_rounds)
            unpick = action(store.own_workspace().undo_round, rounds[-1].number)
            undo("Undo the pick", on_click=unpick)
    if vetoed:
        with line():
            titles = listed(data.labels[data.positions(vetoed[::-1])].tolist())
            st.markdown(f"**Vetoed:** {markdown_safe(titles)}.", width="content")
            undo("Undo the veto", on_click=partial(update, veto=tuple(vetoed[:-1])))


def _remembers(strategy: str) -> bool:
    return "past" in STRATEGIES[strategy].arguments


def _heeds(result: Recommendation) -> bool:
    return _remembers(result.strategy) and result.combine == "predictions"


def _heed_rounds() -> None:
    strategy = settings().strategy
    update(strategy=strategy if _remembers(strategy) else _MAKE_UP, combine="predictions")


def _pick(result: Recommendation, item: str) -> None:
    if len(result.ballot.candidates) == 1:
        raise InputError("This is the last candidate, so there is no next round to record it for.")
    store.own_workspace().add_round(store.data_key(), result.ballot.members, item)
    update(members=tuple(result.ballot.members))
    _heed_rounds()
