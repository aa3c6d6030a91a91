"""Finite MDPs and their solvers; nothing here knows of grids. Start reading at `methods`."""
