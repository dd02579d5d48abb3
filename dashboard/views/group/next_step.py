"""One thing for a newcomer to try next."""

from functools import partial

import streamlit as st

from dashboard.components.controls import DRAWN
from dashboard.markup import markdown_safe
from dashboard.session.state import link_params, settings, update
from engine.groups import Recommendation, metrics

_ARROW = ":material/arrow_forward:"
_SHORT = 3


def next_step(result: Recommendation) -> None:
    """A shorter list if nobody is happy, a fairer strategy, a harder group or another page."""
    now, people = settings(), result.ballot.people
    offer = partial(st.button, icon=_ARROW, width="stretch")
    if result.unhappy.all() and _top_suits_someone(result):
        offer("Try a shorter list", on_click=partial(update, k=_SHORT))
    elif result.unhappy.any() and now.strategy != "fairest" and len(people) > 1:
        fairer = partial(update, strategy="fairest", combine="predictions")
        last = markdown_safe(people[result.satisfied.argmin()].name)
        offer(f"Try to be fairer to {last}", on_click=fairer)
    elif not result.unhappy.any() and not now.members and now.preset != "dissimilar":
        harder = partial(update, preset="dissimilar", cohesion=None, **DRAWN)
        offer("Try a group that disagrees", on_click=harder)
    elif offer("Compare the strategies"):
        st.switch_page("app_pages/compare.py", query_params=link_params())


def _top_suits_someone(result: Recommendation) -> bool:
    satisfied = metrics.satisfaction(result.ballot.scores, result.columns[:_SHORT])
    return not metrics.unhappy(satisfied, result.threshold).all()
