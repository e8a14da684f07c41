"""A small fictional catalog, synthesized from a seed."""
