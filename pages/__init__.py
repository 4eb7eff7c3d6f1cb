"""One script a screen, listed by the router. Modules that start with _ hold their views."""
