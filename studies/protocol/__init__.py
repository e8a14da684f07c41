"""The study file: its schema, its checks, and the timeline and conditions that follow from it."""
