"""The views of the Save and export page."""
