"""Recording what the group picked, so that the next list can make it up to whoever lost out."""

from collections.abc import Sequence

import streamlit as st

from dashboard.components.controls import DRAWN
from dashboard.components.text import listed, percent, shortened
from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.state import settings, update
from dashboard.session.store import action
from engine import InputError, groups
from engine.groups import STRATEGIES, Recommendation
from engine.workspace import Round, Workspace

MAKE_UP = "sdaa"
"""The strategy that a group is moved to once it has a round to make up for."""


def show_group(ids: tuple[str, ...]) -> None:
    """Make these people the group, and heed their earlier rounds if they have any."""
    update(**DRAWN | {"members": ids})
    if store.read(Workspace.rounds, store.data_key(), ids, otherwise=list[Round]()):
        _heed_rounds()


def _remembers(strategy: str) -> bool:
    """Whether a strategy takes earlier rounds into account."""
    return "past" in STRATEGIES[strategy].arguments


def last_round(result: Recommendation, rounds: Sequence[Round]) -> str:
    """What was picked last, who got the least from it, and whether this list makes up for that."""
    past, names = rounds[-1], dict(zip(result.members, result.names, strict=True))
    sentence = f"The last pick was {_title(result, past)}"
    newcomers = [name for member, name in names.items() if member not in past.members]
    sentence += f", without {listed(newcomers, 4)}." if newcomers else "."
    outcome = members.as_earlier(past, result.members)
    if not isinstance(outcome, groups.Round):
        return sentence + (" This list leans to whoever got least." if _heeds(result) else "")
    if not outcome.losers:
        return sentence
    least = percent(dict(past.satisfaction)[outcome.losers[0]])
    sentence += " " if names.keys() >= set(past.members) else " Of those here now, "
    sentence += f"{listed([names[loser] for loser in outcome.losers], 4)} got the least from it"
    if _heeds(result):
        return f"{sentence} ({least} of their own best pick), so this list leans their way."
    return f"{sentence} ({least} of their own best pick), which this way of deciding ignores."


def pick_button(result: Recommendation, item: str) -> None:
    """Record that the group took this item of its list."""
    # No callback: it would miss the first tap on a page that was left open over a restart.
    # The key ties a tap to the item that was on show, so a double tap cannot take the next one.
    if st.button("We picked this", f"pick_{item}", icon=":material/check:"):
        action(_pick, result, item)()
        st.rerun()


def history(result: Recommendation) -> None:
    """The last pick and the way to take it back, or why the members' earlier picks do not count."""
    data, people = result.ballot.data, result.ballot.people
    rounds = members.rounds(data, people)
    # A second tap must find no Undo in the same place, or it would take back another round.
    undone, rounds_left = st.session_state.get("_undone", ("", None))
    just_undone = rounds_left == (result.members, rounds)
    if not rounds and not just_undone:
        if settings().members:
            _other_groups_rounds(result)
        return
    with st.container(
        key="history", border=True, horizontal=True, vertical_alignment="center", gap="xsmall"
    ):
        story = markdown_safe(last_round(result, rounds)) if rounds else ""
        if just_undone:
            st.markdown(f"**The pick of {markdown_safe(undone)} was undone.** {story}")
            return
        st.markdown(f"**Round {len(rounds) + 1}.** {story}", width="content")
        if not _heeds(result) and len(people) > 1:
            st.button("Make up for it", on_click=_heed_rounds)
        st.button(
            "Undo the pick",
            key=f"undo_round_{rounds[-1].number}",
            icon=":material/undo:",
            type="tertiary",
            on_click=action(_undo, result, rounds),
        )


def _other_groups_rounds(result: Recommendation) -> None:
    every_round: list[Round] = store.read(Workspace.rounds, store.data_key(), otherwise=[])
    have_picked = {member for past in every_round for member in past.members}
    if names := [person.name for person in result.ballot.people if person.id in have_picked]:
        st.caption(
            f"{markdown_safe(listed(names, 4))} picked before with a mostly different group, so "
            "those picks do not count here."
        )


def _heeds(result: Recommendation) -> bool:
    return _remembers(result.strategy) and result.combine == "predictions"


def _heed_rounds() -> None:
    strategy = settings().strategy
    update(strategy=strategy if _remembers(strategy) else MAKE_UP, combine="predictions")


def _pick(result: Recommendation, item: str) -> None:
    was_voted_on = current.answered() is not None
    if len(result.ballot.candidate_positions) == 1 and not was_voted_on:
        raise InputError("This is the last candidate, so there is no next round to record it for.")
    outcome = result.as_round(item).satisfaction
    store.own_workspace().add_round(store.data_key(), result.members, item, outcome)
    if was_voted_on:  # that vote has done its job, and the next round is open to every item
        members.set_answers_aside(current.seated())
    if not current.are_real():  # a drawn group becomes a chosen one, which a link comes back to
        update(members=tuple(result.members))
    st.session_state.pop("_undone", None)
    _heed_rounds()


def _undo(result: Recommendation, rounds: list[Round]) -> None:
    *rounds_left, last = rounds
    store.own_workspace().undo_round(last.number)
    st.session_state["_undone"] = _title(result, last), (result.members, rounds_left)


def _title(result: Recommendation, past: Round) -> str:
    return shortened(result.ballot.data.labels_of([past.item])[past.item])
