"""Grading a class: submissions, points, and the files that a grader hands on."""
