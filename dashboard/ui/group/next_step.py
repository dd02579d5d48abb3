"""One thing for a newcomer to try next."""

from functools import partial

import streamlit as st

from dashboard.ui.controls import DRAWN
from dashboard.ui.state import link_params, settings, update
from engine.groups import STRATEGIES, Recommendation

_KINDER = "fewest-unhappy"
_ARROW = ":material/arrow_forward:"


def next_step(result: Recommendation) -> None:
    """A kinder strategy, then a harder group, then the other pages."""
    now = settings()
    offer = partial(st.button, icon=_ARROW, width="stretch")
    if result.unhappy.any() and now.strategy != _KINDER:
        kinder = partial(update, strategy=_KINDER, combine="predictions")
        offer(f"Try the strategy “{STRATEGIES[_KINDER].label}”", on_click=kinder)
    elif not result.unhappy.any() and not now.members and now.preset != "dissimilar":
        harder = partial(update, preset="dissimilar", cohesion=None, **DRAWN)
        offer("Try a group that disagrees", on_click=harder)
    elif offer("Compare the strategies"):
        st.switch_page("app_pages/compare.py", query_params=link_params())
