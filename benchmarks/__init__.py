"""Speed and memory, measured on whole processes and in a real browser."""
