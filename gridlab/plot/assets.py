"""The files that a browser needs: gridlab's own modules and styles, and Plotly's script."""

from importlib.util import find_spec
from pathlib import Path

WEB = Path(__file__).parent / "web"


def plotly_script() -> Path:
    """Return the copy of plotly.js inside the plotly package, without importing that package."""
    spec = find_spec("plotly")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
