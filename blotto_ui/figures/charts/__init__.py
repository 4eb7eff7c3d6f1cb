"""Charts for Plotly to paint."""
