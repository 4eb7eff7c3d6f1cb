"""Slow work in a child process: a typed input, progress, and a typed result."""
