"""Running a student's executable under caps, and reading how it ended."""
