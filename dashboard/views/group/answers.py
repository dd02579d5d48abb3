"""Putting the list or the shortlist to the members, and what their answers changed."""

from functools import partial

import htpy as h
import numpy as np
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import listed, shortened
from dashboard.jobs import queued
from dashboard.markup import markdown_safe, show
from dashboard.session import candidates, current, members
from dashboard.session.state import settings
from dashboard.views.group.listing import Listing, title_of
from dashboard.views.guests import panels
from engine import InputError, groups
from engine.groups import Recommendation, Vote
from engine.guests import STARS, Titles, convert
from engine.predictors import Model

_SURPRISE = 0.2
"""A miss of this share of the scale, about one star, is worth a sentence."""


def vote() -> Vote | None:
    """The members' answers counted as a plain vote, if they were asked about unknown titles.

    Such a title has no predictions to fill its gaps, so no title's gaps are filled that way.
    """
    data, now, answered = current.dataset(), settings(), current.answered()
    if answered is None or all(option in data.items for option in answered.options):
        return None
    voters = {member for member, _, _ in answered.ratings}
    rows = [row for row, person in enumerate(current.people()) if person.id in voters]
    ids = [current.people()[row].id for row in rows]
    votes = pd.DataFrame(np.nan, index=ids, columns=list(answered.options))
    for member, option, rating in answered.ratings:
        votes.loc[member, option] = rating
    vetoes = {member: [o for who, o in answered.vetoes if who == member] for member in ids}
    options = current.decision(now.strategy)
    del options["combine"], options["earlier"]
    if weights := options["weights"]:
        options["weights"] = [weights[row] for row in rows]
    length = len(answered.options)
    lowest, highest = (convert(stars, STARS, data.scale) for stars in STARS)
    scale = lowest, highest
    return groups.vote(votes, now.strategy, length, scale=scale, vetoes=vetoes, **options)


def button(shown: Listing | None) -> None:
    """Put the shortlist, or else the list, to the members. Afterwards, the way back."""
    if current.answered():
        aside = partial(members.set_answers_aside, current.seated())
        st.button("Back to the predictions", icon=":material/undo:", on_click=aside)
        return
    now = settings()
    shortlist = [item for item in current.filters()["among"] or () if item not in now.veto]
    known = shortlist or (shown.items if shown else [])
    options = [*known, *candidates.typed_titles(current.dataset(), now)]
    if len(options) > 1:
        panels.ask_button(options)


def unknown_titles() -> None:
    """Say which titles on the shortlist the data lacks, and why that may be."""
    data, typed = current.dataset(), settings().typed
    if not typed or current.answered():
        return
    index = queued(Titles, data)
    ambiguous = [title for title in typed if len(index.match(title)) > 1]
    said = [
        f"“{shortened(title)}” is the name of several {data.noun}s: choose one under Filters."
        for title in ambiguous
    ]
    if unknown := [f"“{shortened(title)}”" for title in typed if title not in ambiguous]:
        verb, them = ("is", "it") if len(unknown) == 1 else ("are", "them")
        ends = f", whose catalogue ends in {index.last_year}" if index.last_year else ""
        said.append(
            f"{listed(unknown, 5)} {verb} unknown to this data{ends}. Nothing can be predicted for "
            f"{them}, but the members can vote on {them}."
        )
    st.info(markdown_safe(" ".join(said)), icon=":material/help:")


def _predicted() -> Recommendation | None:
    """The known options in the order that the predictions alone give them."""
    data, now, answered = current.dataset(), settings(), current.answered()
    known = tuple(option for option in answered.options if option in data.items) if answered else ()
    if not known:
        return None
    try:
        scored = cached(groups.ballot, current.model(), current.people(), among=known)
        options = current.decision(now.strategy)
        return cached(groups.decide, scored, now.strategy, len(known), **options)
    except InputError:  # they have all been picked since
        return None


def moves(shown: Listing) -> dict[str, int]:
    """By how many places each item rose when the answers replaced the predictions."""
    if (before := _predicted()) is None:
        return {}
    was = [item for item in before.items if item in shown.items]
    now = [item for item in shown.items if item in was]
    return {item: was.index(item) - place for place, item in enumerate(now)}


def what_changed(shown: Listing) -> None:
    """Who answered, what became of the top pick, and where the predictions were most wrong."""
    if (answered := current.answered()) is None:
        return
    voters, size = len({member for member, _, _ in answered.ratings}), len(current.seated())
    who = "The members'" if voters == size else f"{voters} of the {size} members voted. Their"
    said: list[h.Node] = [h.b[f"{who} own answers have replaced the predictions."]]
    if (before := _predicted()) is not None:
        was, now = (h.bdi[title_of(shown.data, result.items[0])] for result in (before, shown))
        if before.items[0] == shown.items[0]:
            said += [" The top pick is still ", now, "."]
        else:
            said += [" The top pick changed from ", was, " to ", now, "."]
        said.append(_surprise(shown, before, answered))
    if vetoed := [item for item in current.vetoed_by_answers() if item not in shown.items]:
        titles = listed([title_of(shown.data, item) for item in vetoed])
        said += [" Ruled out by a veto: ", h.bdi[titles], "."]
    show(h.p(".changed", role="status")[said])


def _surprise(shown: Listing, before: Recommendation, answered: members.Answered) -> h.Node:
    """The answer that is furthest from its predicted rating, where the data has ratings."""
    data, model = shown.data, before.ballot.model
    if data.kind != "ratings":
        return None
    predicted = cached(
        Model.predict,
        model if model.predicts_ratings else current.fitted("stars"),
        before.ballot.people,
    )
    names = {member.person.id: member.name for member in shown.members}
    misses = {
        (member, item, rating): abs(rating - predicted.at[member, item])
        for member, item, rating in answered.ratings
        if item in before.items and member in names and (member, item) not in answered.vetoes
    }
    if max(misses.values(), default=0) < _SURPRISE * data.scale.span:
        return None
    member, item, rating = max(misses, key=misses.__getitem__)
    return [
        [" The biggest surprise: ", h.bdi[names[member]], " rated "],
        [h.bdi[title_of(data, item)], f" {rating:g} out of {data.scale.high:g}, "],
        f"where we predicted {predicted.at[member, item]:.1f}.",
    ]
