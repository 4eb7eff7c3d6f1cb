"""The views of the Play page."""
