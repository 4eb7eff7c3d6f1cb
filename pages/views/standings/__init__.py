"""The views of a ranked class, which Room and Tournament share."""
