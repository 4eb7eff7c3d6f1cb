"""The dashboard's figures, widgets and state. Nothing here is public API."""
