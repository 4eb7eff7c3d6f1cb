"""Pictures as SVG, all drawn on the Canvas."""
