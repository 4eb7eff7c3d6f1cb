"""A live room: its rows in the store, the pages that phones get, and how they reach them."""
