"""Tournaments, archetypes and opponents to play against."""
