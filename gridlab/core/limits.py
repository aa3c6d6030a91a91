"""Limits that the core shares with code that must start without Numba."""

MAX_SWEEPS = 250_000
"""A run that has not converged by this sweep stops and says so."""

OUTCOMES_A_CALL = 40_000_000
"""A kernel that loops reads about so many outcomes, or a few sweeps' worth, before it returns."""
