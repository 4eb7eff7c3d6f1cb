"""Examining a whole program: its inputs, how they are run here or by a kit, and the result."""
