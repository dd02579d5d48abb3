"""The answer on the Group page: the top pick, the list, and who gives up most for it."""

from functools import partial

import htpy as h
import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components.controls.clicks import on_click
from dashboard.components.text import counted, finding, listed, notes
from dashboard.markup import markdown_safe, show
from dashboard.session import current
from dashboard.session.current import Origin
from dashboard.session.state import link_params, settings, update
from dashboard.views.group import answers, drawing, wording
from dashboard.views.group.listing import Listing, Member
from dashboard.views.guests import panels
from engine.data import Person
from engine.groups import Ballot, Recommendation, explain, next_step
from engine.predictors import Model, mean_correlation

_MEMBERS_BESIDE_THE_BARS = 9
"""The table of a larger group needs the whole width of the page."""
_SAME_RANKING = 0.98
"""The mean correlation of members' scores from which the page warns. A judgement."""
_ENOUGH_TO_COMPARE = 10
"""Over fewer candidates than this, any predictor's scores may agree by chance."""


def listing() -> Listing:
    """The list on show."""
    result = answers.vote() or current.recommendation()
    if isinstance(result, Recommendation):
        people, unsure = tuple(result.ballot.people), result.ballot.little_known
    else:
        people, unsure = current.people(), None
    members = tuple(
        Member(
            person,
            seat,
            current.identity(person),
            current.taste(person),
            little_known=unsure is not None and bool(unsure[seat]),
        )
        for seat, person in enumerate(people)
        if person.id in result.members
    )
    return Listing(result, current.dataset(), members)


def who(shown: Listing) -> str:
    """Whom the list is for and how it was made, since the sidebar may be out of sight."""
    data, size = shown.data, len(shown.members)
    match current.origin():
        case Origin.EXAMPLE:
            group = "An example group, not a typical one"
        case Origin.DRAWN:
            group = f"{counted(size, 'user')} drawn from the data"
        case Origin.OWN_GROUP:
            group = f"{data.group_label(str(current.own_group()))}, one of the data's own groups"
        case Origin.SHEET:
            everyone = int(np.count_nonzero(data.user_counts))
            some = f"The first {size} of the {everyone}" if size < everyone else f"All {size}"
            group = f"{some} people on the sheet"
        case Origin.CHOSEN:
            group = counted(size, "member")
    made_up = current.invents_names() and any(m.person.id in data.users for m in shown.members)
    names = " Names are made up." if made_up else ""
    return f"{group}.{names} Strategy: {shown.result.label}."


def show_pick(shown: Listing) -> None:
    """The card of the top pick, or of the row that was clicked, and what can be done with it."""
    now = settings()
    column = shown.items.index(now.why) if now.why in shown.items else 0
    item, result = shown.items[column], shown.result
    card = st.container(key="pick", gap="xsmall")
    left, right = (card, card) if drawing.is_a_crowd(shown) else card.columns(2)
    show(drawing.pick_title(shown, column), within=left)
    show(drawing.pick_standings(shown, column, ratings(shown, column)), within=right)
    if now.present:
        return
    with left.container(horizontal=True, gap="xsmall"):
        if isinstance(result, Recommendation):
            panels.pick_button(result, item)
            # The key ties a tap to the item on show, so a double tap cannot veto the next.
            veto = partial(update, veto=(*now.veto, item), why="")
            st.button("Veto", key=f"veto_{item}", icon=":material/block:", on_click=veto)
        answers.button(shown)


def ratings(shown: Listing, column: int) -> np.ndarray | None:
    """Each member's rating of a listed item, given or predicted, if the data has ratings."""
    data, result = shown.data, shown.result
    if not isinstance(result, Recommendation):
        return np.where(shown.given[:, column], shown.scores[:, column], np.nan)
    if data.kind != "ratings":
        return None
    if shown.in_ratings:
        return shown.scores[:, column]
    position = result.positions[column : column + 1]
    own = result.ballot.ratings_at_positions(position)[:, 0]
    predicted = cached(_stars, current.fitted("stars"), tuple(result.ballot.people))
    return np.where(np.isnan(own), predicted[:, position[0]], own)


def _stars(model: Model, people: tuple[Person, ...]) -> np.ndarray:
    return model.score(people).values


def show_list(shown: Listing) -> None:
    """The finding over the table, and beside them the next step over the bars."""
    if len(shown.members) <= _MEMBERS_BESIDE_THE_BARS:
        left, right = st.columns([2, 1], gap="medium")
    else:
        left, right = st.container(), st.container(width=640)
    with left:
        finding(wording.list_verdict(shown), context=f"{who(shown)} {_against_average(shown)}")
        _table(shown)
    with right:
        _next_step(shown)
        if shown.candidates > 1:
            show(
                _heading("Satisfaction", wording.satisfaction_meaning(shown)),
                drawing.satisfaction_bars(shown),
            )


def _heading(words: str, meaning: str) -> h.Element:
    return h.p(".heading")[h.b[words], " ", h.span[meaning]]


def _table(shown: Listing) -> None:
    result, chosen = shown.result, settings().why
    opened = None
    if chosen in shown.items and isinstance(result, Recommendation):
        opened = cached(explain, result, chosen)
    meaning = wording.score_meaning(shown)
    if isinstance(result, Recommendation) and not settings().present:
        meaning += " Click a row to see why."
    moves = answers.moves(shown)
    show(
        _heading("The list", meaning),
        drawing.list_table(shown, clicks=True, opened=opened, chosen=chosen, moves=moves),
    )
    on_click(drawing.ROW_CLICK, _toggle_row)
    notes(wording.small_print(shown))
    if isinstance(result, Recommendation) and cached(_ranks_alike, result.ballot):
        st.warning(
            markdown_safe(
                f"This predictor ranks the {shown.data.noun}s almost identically for all members, "
                "so their satisfaction says little about their own tastes."
            ),
            icon=":material/content_copy:",
        )


def _toggle_row(item: str) -> None:
    update(why="" if item == settings().why else item)


def _ranks_alike(ballot: Ballot) -> bool:
    """Whether the predictor is to blame for members' scores being alike."""
    if ballot.as_given or ballot.little_known.any() or len(ballot.people) < 2:
        return False
    enough = ballot.scores.shape[1] >= _ENOUGH_TO_COMPARE
    return enough and mean_correlation(ballot.scores) > _SAME_RANKING


def _next_step(shown: Listing) -> None:
    """A strategy that would help this group, or else the way to compare them all."""
    result = shown.result
    if not isinstance(result, Recommendation):
        return
    offer = partial(st.button, icon=":material/arrow_forward:", width="stretch")
    step = cached(next_step, result) if result is shown.judged else None
    if step:
        # The step was tried with its default parameters.
        tuning = tuple(t for t in settings().tuning if not t.startswith(f"{step.strategy}."))
        take = partial(update, strategy=step.strategy, combine="predictions", tuning=tuning, why="")
        label = step.label
        if step.result.label.casefold() not in label.casefold():
            label += f": try “{step.result.label}”"
        offer(markdown_safe(label), key="next_step", type="primary", wrap=True, on_click=take)
    elif offer("Compare the strategies", key="to_compare"):
        st.switch_page("app_pages/compare.py", query_params=link_params())


def _against_average(shown: Listing) -> str:
    """Who gains and who loses most by the strategy in use."""
    result = shown.result
    if not isinstance(result, Recommendation) or result is not shown.judged:
        return ""
    if (result.strategy, result.combine) == ("average", "predictions"):
        return ""
    before, after = cached(_under_average, result).points, result.points
    change = after - before
    moves = [
        f"{shown.members[row].name} {verb} from {before[row]}% to {after[row]}%"
        for row, verb, moved in (
            (change.argmax(), "rises", change.max() > 0),
            (change.argmin(), "falls", change.min() < 0),
        )
        if moved
    ]
    return f"Next to Average, {listed(moves)}." if moves else ""


def _under_average(result: Recommendation) -> Recommendation:
    return result.under("average")
