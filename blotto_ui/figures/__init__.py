"""Pure functions: a core result in, and a chart, a drawing or a table out.

Nothing here imports Plotly or Streamlit, so it also runs where they are not installed.
"""
