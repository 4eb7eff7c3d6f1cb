"""The views of the Lessons page."""
