"""Checking one output of one run, and finding the mistakes behind it."""
