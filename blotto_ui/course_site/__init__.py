"""The course site: a folder for any static host, which runs our Python in the browser."""
