"""What a check found, and its text, HTML and JSON."""
