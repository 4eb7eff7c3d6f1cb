"""The views of the Set up page."""
