"""The guessing: which format a file is in, which columns hold units, and which hold names."""
