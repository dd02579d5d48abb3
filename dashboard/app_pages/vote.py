"""Which of our own options do we take?"""

import streamlit as st

st.title("Which of our own options do we take?")
