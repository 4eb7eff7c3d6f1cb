"""Pictures as SVG. They import neither Plotly nor Streamlit."""
