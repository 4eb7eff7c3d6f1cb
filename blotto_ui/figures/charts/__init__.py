"""Charts, as the plain dictionaries that Plotly paints."""
