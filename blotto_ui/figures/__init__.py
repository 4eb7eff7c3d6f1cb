"""Pure functions: a core result in, a Plotly figure or a piece of HTML out."""
