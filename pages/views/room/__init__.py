"""The views of the Room page."""
