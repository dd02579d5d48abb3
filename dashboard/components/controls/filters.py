"""Narrowing the candidates: a shortlist, genres, years, and what members have rated."""

from functools import partial

import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import shortened
from dashboard.jobs import queued
from dashboard.markup import markdown_safe
from dashboard.session import candidates, current
from dashboard.session.state import bind, control, settings, update
from engine.groups import is_sheet
from engine.guests import Titles
from engine.text.nouns import words

MAX_SHORTLIST = 50
"""As many options as a vote can have."""
_GENRES_OFFERED = 200
_NEAR_TITLES_OFFERED = 3


def filters() -> None:
    """Every filter that this data allows."""
    data, now, applied = current.dataset(), settings(), current.filters()
    _shortlist()
    if genres := cached(candidates.genres, data):
        offered = sorted({*genres[:_GENRES_OFFERED], *applied["genres"]}, key=str.casefold)
        st.multiselect(
            "Genres",
            offered,
            placeholder="Any",
            select_all=False,
            **bind("genres", shown=applied["genres"]),
        )
    if (whole := cached(candidates.years, data)) and whole[0] < whole[1]:
        _years(whole, applied["years"] or whole)
    if not now.only:  # what is on a shortlist stays there, rated or not
        usual = is_sheet(data)
        st.toggle(
            markdown_safe(f"Allow {data.noun}s that a member has {words(data).done}"),
            **control(
                "rated",
                usual if now.rated is None else now.rated,
                lambda allowed: update(rated=None if allowed == usual else allowed),
            ),
        )
    if vetoed := list(applied["exclude"]):
        labels = data.labels_of(vetoed)
        st.multiselect(
            "Vetoed", vetoed, format_func=labels.__getitem__, **bind("veto", among=vetoed)
        )


def _years(whole: tuple[int, int], chosen: tuple[int, int]) -> None:
    first, last = whole

    def store(span: tuple[int, int]) -> None:
        start, end = (None, None) if span == whole else span
        update(year_from=start, year_to=end)

    shown = tuple(min(max(year, first), last) for year in chosen)
    st.slider("Years", first, last, **control(f"years_{first}_{last}", shown, store))


def _shortlist() -> None:
    """A box of titles. Each is written back as the data has it, so that a wrong match shows."""
    data, now = current.dataset(), settings()
    known = data.labels_of(current.filters()["among"] or ())
    st.text_area(
        "Only these",
        placeholder="One title on each line",
        height="content",
        **control("only", "\n".join([*known.values(), *now.typed]), partial(_read, known)),
    )
    for title in now.typed:
        offers = queued(Titles, data).find(title).offers[:_NEAR_TITLES_OFFERED]
        if offers:
            st.caption(markdown_safe(f"By “{title}”, did you mean:"))
        for item, label in data.labels_of(offers).items():
            st.button(
                markdown_safe(shortened(label)),
                key=f"mean_{item}_{title}",
                width="stretch",
                on_click=partial(_accept, title, item),
            )


def _read(known: dict[str, str], text: str) -> None:
    lines = list(dict.fromkeys(filter(None, (" ".join(s.split()) for s in text.splitlines()))))
    if len(lines) > MAX_SHORTLIST:
        st.toast(f"A shortlist holds {MAX_SHORTLIST} titles, so the rest were left out.")
    titles = queued(Titles, current.dataset())
    kept = {" ".join(label.split()): item for item, label in known.items()}
    found = {line: kept.get(line) or titles.find(line).item for line in lines[:MAX_SHORTLIST]}
    update(
        only=tuple(dict.fromkeys(filter(None, found.values()))),
        typed=tuple(shortened(line) for line, item in found.items() if item is None),
    )


def _accept(title: str, item: str) -> None:
    now = settings()
    update(only=(*now.only, item), typed=tuple(other for other in now.typed if other != title))
