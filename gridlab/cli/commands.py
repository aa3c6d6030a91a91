"""What each command does. Each returns its exit status."""

import sys
from argparse import Namespace

from gridlab.cli.options import chosen_world, note
from gridlab.errors import InputError
from gridlab.worlds import links, presets
lazy from gridlab.analysis import summary
lazy from gridlab.cli import marking
lazy from gridlab.plot import offline, tables
lazy from gridlab.ui.serve import serve as start_app
lazy from gridlab.worlds.experiment import Experiment

NO_ANSWER = 3


def serve(options: Namespace) -> int:
    return start_app(port=options.port, browser=not options.no_browser, lan=options.lan)


def worlds(_: Namespace) -> int:
    width = max(map(len, presets.catalogue()))
    for name, entry in presets.catalogue().items():
        world = presets.load(name)
        print(f"{name:{width}}  {world.width:2}x{world.height:<2}  {entry.teaches}")
    return 0


def solve(options: Namespace) -> int:
    experiment = Experiment(chosen_world(options))
    solution = experiment.run()
    if options.format == "html":
        sys.stdout.write(offline.page(experiment, solution))
    else:
        sys.stdout.write(tables.render(experiment, solution, options.format))
    settings = experiment.settings
    if settings.uses("sweeps") and settings.sweeps is not None:
        return 0
    if solution.converged and not solution.infinite.any():
        return 0
    if options.format != "table":
        note(
            summary.describe_infinite(experiment, solution)
            or summary.describe(experiment, solution)
        )
    return NO_ANSWER


def check(options: Namespace) -> int:
    return marking.mark(chosen_world(options), options.tables, options.format)


def link(options: Namespace) -> int:
    world = chosen_world(options)
    if (address := links.local_address(world)) is None:
        links.check_app_size(world)
        raise InputError(
            f"This world's link is over the limit of {links.MAX_ADDRESS:,} characters for an "
            "address. Import its file in the app instead."
        )
    print(address)
    return 0
