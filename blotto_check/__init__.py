"""Comparing a student's output with ours, and naming the mistake behind a difference."""
