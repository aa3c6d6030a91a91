"""How often Check names planted mistakes, and how long it takes on the presets.

Run `python -m benchmarks.check [CASES] [SEED]` from the repository's root. The search was tuned on
seeds 1 and 2, and the tests use seed 3; report figures from any other.
"""

import argparse
import time
from collections import Counter

import numpy as np

from gridlab.worlds import presets
from tests.analysis import planted


def outcome(case):
    report = case.check()
    named = {cause.kind for cause in report.causes}
    if named == case.kinds:
        return "named"
    if report.match:
        return "passed as right"
    if not named:
        return "no cause"
    return "fewer causes" if len(named) < len(case.kinds) else "other causes"


def accuracy(cases, seed):
    totals = {1: Counter(), 2: Counter()}
    for number, plan in enumerate(planted.PLANS):
        rng = np.random.default_rng([seed, number])
        found = Counter(outcome(planted.mistaken(rng, plan)) for _ in range(cases))
        totals[len(plan)] += found
        print(f"{' + '.join(plan):26}{dict(found.most_common())}", flush=True)
    for name, found in {"one": totals[1], "two": totals[2], "all": totals[1] + totals[2]}.items():
        share = found["named"] / found.total()
        print(f"{name:4}{share:7.1%} of {found.total():,}: {dict(found.most_common())}")


def false_alarms(cases, seed):
    makers = (planted.right, planted.noisy, planted.mistyped, planted.foreign)
    for number, make in enumerate(makers, 100):
        rng = np.random.default_rng([seed, number])
        reports = [make(rng).check() for _ in range(cases)]
        matches, causes = sum(r.match for r in reports), sum(bool(r.causes) for r in reports)
        print(f"{make.__name__:9}{cases:,} tables: {matches:,} match, {causes:,} get a cause")


def slowest(seed):
    """Time a table that nothing explains, which runs the whole search, at 1, 2 and 4 places."""
    rng, times = np.random.default_rng(seed), {}
    for name in presets.catalogue():
        world = presets.load(name)
        values = planted.table(world, {})
        for decimals in (1, 2, 4):
            noise = rng.normal(size=values.shape) * 10.0**-decimals
            case = planted.Case(world, planted.printed(values + noise, decimals), frozenset())
            start = time.perf_counter()
            case.check()
            times[name, decimals] = time.perf_counter() - start
    worst = max(times, key=times.get)
    print(f"median {np.median([*times.values()]):.2f} s, slowest {times[worst]:.2f} s: {worst}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=int, nargs="?", default=30, help="for each kind and pair")
    parser.add_argument("seed", type=int, nargs="?", default=2027)
    options = parser.parse_args()
    accuracy(options.cases, options.seed)
    false_alarms(10 * options.cases, options.seed)
    slowest(options.seed)
