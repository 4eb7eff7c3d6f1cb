"""One thin script a screen. The router lists them."""
