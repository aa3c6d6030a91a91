"""Pictures of worlds and their values: scenes, charts, tables and the canvas board in `web/`."""

lazy from gridlab.plot.figures import figure, q, residuals, rewards, values

__all__ = ["figure", "q", "residuals", "rewards", "values"]
