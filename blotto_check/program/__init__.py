"""Checking a whole program: its test inputs, running them here or with a kit, and its report."""
