"""The yardstick for pages: a slider, a menu, a button, their value and `?charts=N` bar charts."""

import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
st.session_state["presses"] = st.session_state.get("presses", 0) + st.button("Again", key="again")
k = st.slider("List length", 1, 50, 10, key="set_k") + st.session_state["presses"]
k += st.selectbox("Strategy", range(7), format_func="Choice {}".format, filter_mode=None)
st.text(k)
for chart in range(int(st.query_params.get("charts", 1))):
    bars = go.Bar(y=[(k * bar + chart) % 7 + 1 for bar in range(10)])
    st.plotly_chart(go.Figure(bars, {"height": 260}), key=f"chart_{chart}")
