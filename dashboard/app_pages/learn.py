"""How does it work?"""

from pathlib import Path

import streamlit as st

from dashboard.views.learn import page, reference
from dashboard.views.learn.lessons import LESSONS

st.html(Path(page.__file__).with_suffix(".css"))
chosen = page.contents()
if chosen == "glossary":
    reference.show_glossary()
elif chosen == "methods":
    reference.show_methods()
else:
    page.show_lesson(LESSONS[chosen])
