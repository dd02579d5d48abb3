"""The controls that several pages share."""

from dashboard.components.controls.menus import data_choices, data_menu, predictor_menu
from dashboard.components.controls.sidebar import (
    DRAWN,
    close_sidebar_on_phones,
    draw,
    group_controls,
)

__all__ = [
    "DRAWN",
    "close_sidebar_on_phones",
    "data_choices",
    "data_menu",
    "draw",
    "group_controls",
    "predictor_menu",
]
