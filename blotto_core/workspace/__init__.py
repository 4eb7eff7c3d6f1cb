"""What a visitor sets up and keeps: the document and lessons, with their files and links."""
