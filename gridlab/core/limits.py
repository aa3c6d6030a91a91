"""Limits that the core shares with code that must start without Numba."""

MAX_SWEEPS = 250_000
"""A run that has not converged by this sweep stops and says so."""
