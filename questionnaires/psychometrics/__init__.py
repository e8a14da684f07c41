"""Reliability, factor analysis and structural equation models."""
