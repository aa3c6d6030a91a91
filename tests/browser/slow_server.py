"""The app, with each solve stretched to three seconds: `python slow_server.py PORT`."""

import sys
import time

from gridlab.core.budget import out_of_time
from gridlab.ui import solving
from gridlab.ui.serve import serve

solve = solving.solve


def solve_slowly(world, cut_at=None):
    # The worlds that the server warms up on have names.
    done = time.monotonic() + (0 if world.name else 3)
    while time.monotonic() < done and not out_of_time(lambda: "Dawdling"):
        time.sleep(0.01)
    return solve(world, cut_at)


solving.solve = solve_slowly
serve(int(sys.argv[1]), browser=False, lan=False)
