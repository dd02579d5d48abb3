"""The entry script, which Streamlit runs for every change on every page."""

import sys
from pathlib import Path

ROOT = str(Path(__file__).resolve().parents[1])
if ROOT not in sys.path:  # `streamlit run` in a checkout that is not installed
    sys.path.append(ROOT)

from dashboard.frame import draw_page  # noqa: E402

draw_page()
