"""A check's report: `model` holds what was found, and `outline` puts it into words, once.

`as_text`, `as_html` and `as_json` draw it. All of this must also run in a browser, under Pyodide,
so it imports no template engine, solver, chart library or Streamlit.
"""
