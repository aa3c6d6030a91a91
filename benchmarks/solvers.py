"""gridlab's solvers beside quantecon and mdpsolver, printed as Markdown tables.

python -m benchmarks.solvers [--quick] [--mdpsolver-python PATH]
"""

import argparse
import json
import multiprocessing
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import block_array

import gridlab as gl
from benchmarks import solvers_inputs as inputs
from benchmarks.peers import TOLERANCE
from benchmarks.report import ms, row, table
from gridlab.core.fast import wandering_value

PATIENCE = 60
"""Seconds after which a peer's setting is given up. If all are, this is the peer's time."""
REMATCHES = 4
"""Further turns for gridlab and the best peer, where that needs under 2 s."""


class Peer:
    """A peer solver in a process of its own."""

    def __init__(self, name, python):
        self.name = name
        command = [python, Path(__file__).with_name("peers.py"), name]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, **pipes)

    def time(self, problem, limit, only=None):
        """Return the time and name of its best setting, if that is within `limit` seconds."""
        request = {"problem": str(problem), "limit": limit, "only": only}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("result "):
                return json.loads(line.removeprefix("result "))
        sys.exit(f"{self.name} did not run; docs/benchmarks.md says how to install it")


def best_time(call, seconds=0.3):
    """Return the best time of a call, repeated for about so many seconds."""
    times = []
    while len(times) < 2 or (sum(times) < seconds and len(times) < 200):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return min(times)


def policy_of(job, mdp):
    match job.policy:
        case "optimal":
            return None
        case "uniform":
            return gl.uniform_policy(mdp)
        case "best":
            actions = gl.solve(mdp, gamma=job.gamma).policy.argmax(axis=1)
        case _:
            actions = np.random.default_rng(0).integers(mdp.n_actions, size=mdp.n_states)
    return np.eye(mdp.n_actions)[actions]


def answer(mdp, policy, gamma, tolerance=TOLERANCE):
    """Do what a user does, on a copy of the MDP that remembers nothing of earlier calls."""
    if policy is None:
        solution = gl.solve(replace(mdp), gamma=gamma, tolerance=tolerance)
    else:
        solution = gl.evaluate(replace(mdp), policy, gamma=gamma, tolerance=tolerance)
    return solution.values, solution.policy, solution.error_bound


def save_problem(path, mdp, policy, gamma):
    """Save the model as peers take it, with its values, which SciPy's arithmetic certifies."""
    model = mdp if policy is None else mdp.under(policy)
    P, R, truth = model.transitions(), model.rewards, answer(mdp, policy, gamma, 1e-10)[0]
    residual = (R + gamma * (P @ truth).reshape(R.shape)).max(axis=1) - truth
    assert np.abs(residual).max() / (1 - gamma) < TOLERANCE / 10
    assert np.abs(answer(mdp, policy, gamma)[0] - truth).max() <= TOLERANCE
    start = np.full(len(R), wandering_value(model, gamma))
    if (ending := (1 - P.sum(axis=1)).round(12)).any():
        # Peers want rows that sum to one, so the end of the episode becomes a state.
        P = block_array([[P, ending[:, None]], [None, np.ones((R.shape[1], 1))]], format="csr")
        R, truth, start = np.vstack([R, 0 * R[0]]), np.append(truth, 0), np.append(start, 0)
    sparse = {"data": P.data, "indices": P.indices, "indptr": P.indptr}
    np.savez(path, R=R, gamma=gamma, truth=truth, start=start, **sparse)


def race(jobs, peers, folder):
    """Yield each job with gridlab's time, the better peer's time, and that peer's setting."""
    problem, winner = folder / "problem.npz", None
    for job in jobs:
        mdp = job.build()
        policy = policy_of(job, mdp)
        save_problem(problem, mdp, policy, job.gamma)
        call = partial(answer, mdp, policy, job.gamma)
        ours = best_time(call)
        entrants = [(peer, None) for peer in peers]
        if mdp.n_states > 500_000 and winner:
            # Trying every setting would take an hour. Plain sweeps gain on the others with size.
            entrants = dict.fromkeys([winner, (peers[0], "vi, warm")])
        theirs, winner = PATIENCE, None
        for peer, only in entrants:
            seconds, setting = peer.time(problem, theirs, only)
            if seconds < theirs:
                theirs, winner = seconds, (peer, setting)
        # Taking turns with the winner gives both the same share of a machine's quick spells.
        for _ in range(REMATCHES if theirs < 2 else 0):
            ours = min(ours, best_time(call))
            theirs = min(theirs, winner[0].time(problem, theirs, winner[1])[0])
        ours = min(ours, best_time(call))
        yield job, ours, theirs, f"{winner[0].name}, {winner[1]}" if winner else "none finished"


def lead(ours, theirs, target):
    return f"{theirs / ours:.1f}x" + (f" (below {target}x)" if theirs < target * ours else "")


def scattered_worlds(sizes, peers, folder):
    columns = ("World", "Policy", "γ", "gridlab, ms", "Peer, ms", "Lead", "Best peer setting")
    table("Scattered worlds", *columns)
    for job, ours, theirs, setting in race(inputs.scattered_jobs(sizes), peers, folder):
        ratio = lead(ours, theirs, job.target)
        row(job.name, job.policy, job.gamma, ms(ours), ms(theirs), ratio, setting)


def other_inputs(quick, peers, folder):
    jobs = list(inputs.varied_jobs())
    cases = list(dict.fromkeys((job.policy, job.gamma) for job in jobs))
    cases = cases[1::4] if quick else cases
    table("Other inputs: lead over the better peer", "Model", *(f"{p}, γ {g}" for p, g in cases))
    for name in dict.fromkeys(job.name for job in jobs):
        chosen = [job for job in jobs if job.name == name and (job.policy, job.gamma) in cases]
        row(name, *(lead(ours, theirs, 1) for _, ours, theirs, _ in race(chosen, peers, folder)))


def one_sweep(sizes):
    from quantecon.markov import DiscreteDP

    table("One optimality sweep, slip 0.2", "World", "gridlab, ms", "quantecon, ms", "Lead")
    for width, height in sizes:
        mdp = inputs.scattered(width, height, slip=0.2).to_mdp()
        pairs = np.divmod(np.arange(mdp.rewards.size), mdp.n_actions)
        peer = DiscreteDP(mdp.rewards.ravel(), mdp.transitions(), 0.9, *pairs)
        v = np.random.default_rng(0).normal(size=mdp.n_states)
        ours = best_time(partial(gl.Backup(mdp, 0.9), v))
        theirs = best_time(partial(peer.bellman_operator, v))
        row(f"{width}x{height}", ms(ours), ms(theirs), lead(ours, theirs, 2))


def strokes():
    def stroke(world):
        solution = gl.Experiment(world).run()
        return solution.policy, solution.best, solution.error_bound

    cases = {
        "optimal": {"epsilon": 5e-4},
        "unblocked": {"epsilon": 5e-4, "policy": "unblocked"},
        "optimal, γ 1": {"gamma": 1},
        "optimal, γ 1, auto": {"gamma": 1, "method": "auto"},
    }
    table("From a world to values, policy and bound, ms", "World", *cases)
    for width, height in ((17, 8), (50, 50), (200, 200)):
        world = inputs.scattered(width, height)
        ending = world.with_tile("G", then="end").with_tile("L", then="end")
        worlds = [(ending if "gamma" in s else world).with_settings(**s) for s in cases.values()]
        row(f"{width}x{height}", *(ms(best_time(partial(stroke, w))) for w in worlds))


def load_build_solve(path, policy):
    """Return the seconds that each stage takes, and this process's peak memory in MB."""
    gl.solve(gl.load("lava-lake").to_mdp())
    clock = [time.perf_counter()]
    world = gl.load(path)
    clock.append(time.perf_counter())
    mdp = world.to_mdp()
    clock.append(time.perf_counter())
    answer(mdp, gl.uniform_policy(mdp) if policy == "uniform" else None, 0.99)
    clock.append(time.perf_counter())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return np.diff(clock), peak / (1e6 if sys.platform == "darwin" else 1e3)


def large_world(folder):
    table("1000x1000, γ 0.99", "Job", "Load, ms", "Build, ms", "Solve, ms", "Peak memory, MB")
    rows, path = "\n".join(inputs.scattered(1000, 1000).map), folder / "large.toml"
    for policy, slip in (("uniform", 0), ("optimal", 0), ("optimal", 0.2)):
        path.write_text(f"map = '''\n{rows}\n'''\n[rules]\nslip = {slip}\n", encoding="utf-8")
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
            seconds, peak = fresh.submit(load_build_solve, path, policy).result()
        row(f"{policy}, slip {slip}", *map(ms, seconds), f"{peak:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="small worlds and fewer cases")
    parser.add_argument("--mdpsolver-python", metavar="PATH", help="a Python that has mdpsolver")
    options = parser.parse_args()
    peers = [Peer("quantecon", sys.executable)]
    if options.mdpsolver_python:
        peers.append(Peer("mdpsolver", options.mdpsolver_python))
    sizes = [(17, 8), (100, 100), (300, 300), (1000, 1000)][: 2 if options.quick else 4]
    names = " and ".join(peer.name for peer in peers)
    print(f"Against {names}; Python {platform.python_version()}, {os.cpu_count()} cores.")
    with tempfile.TemporaryDirectory() as name:
        if not options.quick:
            large_world(Path(name))
        scattered_worlds(sizes, peers, Path(name))
        other_inputs(options.quick, peers, Path(name))
    one_sweep(sizes)
    strokes()
    for peer in peers:
        peer.process.communicate()


if __name__ == "__main__":
    main()
