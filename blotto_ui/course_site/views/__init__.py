"""The site's views. Each has `PANELS` to draw, and `EVENTS` to handle."""
