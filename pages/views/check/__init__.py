"""The views of the Check page."""
