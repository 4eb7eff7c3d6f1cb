"""The least that a stepping Streamlit page can be: a key, a line of text and two small charts."""

import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
step = st.session_state.setdefault("step", 0)
st.button("Next", shortcut="Right", on_click=lambda: st.session_state.update(step=step + 1))
st.html(f'<h1 class="headline">Step {step} of many</h1>')
for number, column in enumerate(st.columns(2)):
    figure = go.Figure(go.Scatter(y=[(step + x * (number + 2)) % 7 for x in range(10)]))
    figure.update_layout(
        shapes=[{"type": "line", "x0": step, "x1": step, "y0": 0, "y1": 7}], meta=step
    )
    column.plotly_chart(figure, height=300, key=f"chart-{number}")
