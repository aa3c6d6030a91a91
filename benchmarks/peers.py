"""Times a peer solver at each of its settings, and prints the fastest that is accurate, as JSON.

    python benchmarks/peers.py quantecon|mdpsolver

It reads one request a line, `{"problem": "x.npz", "limit": seconds, "only": setting or null}`.
mdpsolver has no build for gridlab's Python, so this file imports nothing of gridlab's.
"""

import json
import multiprocessing
import sys
import time
from functools import partial
from itertools import pairwise

import numpy as np

TOLERANCE = 1e-6


def quantecon_settings(problem):
    """Return, by name, functions that prepare a call; the call returns the values."""
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix

    n, n_actions = problem["R"].shape
    P = csr_matrix((problem["data"], problem["indices"], problem["indptr"]), (n * n_actions, n))
    states, actions = np.divmod(np.arange(n * n_actions), n_actions)
    model = DiscreteDP(problem["R"].ravel(), P, float(problem["gamma"]), states, actions)

    def prepare(method, start, **options):
        # quantecon promises half of its epsilon.
        options |= {"v_init": start, "epsilon": 2 * TOLERANCE, "max_iter": 10**6}
        return lambda: model.solve(method, **options).v

    settings = {}
    if n_actions == 1:
        settings["direct"] = lambda: partial(model.evaluate_policy, actions)
    for warm, start in ((", warm", problem["start"]), ("", None)):
        for k in (20, 5, 80):
            settings[f"mpi {k}{warm}"] = partial(prepare, "mpi", start, k=k)
        settings[f"vi{warm}"] = partial(prepare, "vi", start)
    settings["pi"] = partial(prepare, "pi", problem["start"])
    return settings


def mdpsolver_settings(problem):
    """Likewise. A second solve would reuse the answer, so each call gets a new model."""
    import mdpsolver

    n_actions = problem["R"].shape[1]

    def nested(flat):
        rows = [flat[a:b] for a, b in pairwise(problem["indptr"].tolist())]
        return [rows[row : row + n_actions] for row in range(0, len(rows), n_actions)]

    lists = {
        "rewards": problem["R"].tolist(),
        "tranMatProbs": nested(problem["data"].tolist()),
        "tranMatColumns": nested(problem["indices"].tolist()),
    }

    def prepare(**options):
        model = mdpsolver.model()
        model.mdp(discount=float(problem["gamma"]), **lists)
        options = {"tolerance": TOLERANCE, "makeFinalCheck": False, "parallel": False} | options

        def call():
            model.solve(**options)
            return model.getValueVector()

        return call

    settings = {}
    for warm, start in ((", warm", problem["start"].tolist()), ("", [])):
        solver = partial(prepare, initValueVector=start)
        for update in ("gs", "standard"):
            settings[f"vi {update}{warm}"] = partial(solver, algorithm="vi", update=update)
            for k in (10, 100):
                settings[f"mpi {k} {update}{warm}"] = partial(solver, update=update, parIterLim=k)
    solver = partial(prepare, initValueVector=problem["start"].tolist())
    settings["mpi parallel"] = partial(solver, parIterLim=20, parallel=True)
    settings["pi gs"] = partial(solver, algorithm="pi", update="gs")
    for omega in (1.1, 1.3, 1.5, 1.7):
        settings[f"vi sor {omega}"] = partial(
            solver, algorithm="vi", update="sor", SORrelaxation=omega
        )
    return settings


def report_times(prepare, truth, pipe):
    """Send a note before each call and its time after it; infinity if it is not accurate."""
    while True:
        call = prepare()
        pipe.send(None)
        began = time.perf_counter()
        values = call()
        seconds = time.perf_counter() - began
        pipe.send(seconds if np.abs(np.array(values) - truth).max() <= TOLERANCE else np.inf)


def best_time(prepare, truth, limit):
    """Return the best of several calls, made in a child process that is ended past `limit`."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=report_times, args=(prepare, truth, theirs))
    child.start()
    theirs.close()
    times = []
    try:
        while len(times) < 20 and sum(times) < min(0.3, 2 * limit + 0.01):
            ours.recv()
            if not ours.poll(1.1 * limit + 0.02):
                break
            times.append(ours.recv())
    except EOFError:
        pass  # The peer gave up on this setting.
    child.kill()
    child.join()
    return min(times, default=np.inf)


def main():
    settings_of = {"quantecon": quantecon_settings, "mdpsolver": mdpsolver_settings}[sys.argv[1]]
    # Children inherit whatever the peer compiles on its first calls.
    one_state = {"R": np.ones((1, 1)), "data": np.ones(1), "gamma": 0.5, "start": np.zeros(1)}
    one_state |= {"indices": np.array([0]), "indptr": np.array([0, 1])}
    for name, prepare in settings_of(one_state).items():
        if "parallel" not in name:
            prepare()()
    for line in sys.stdin:
        request = json.loads(line)
        problem = dict(np.load(request["problem"]))
        best = (np.inf, None)
        for name, prepare in settings_of(problem).items():
            if request["only"] in (None, name):
                seconds = best_time(prepare, problem["truth"], min(best[0], request["limit"]))
                best = (seconds, name) if seconds < best[0] else best
        print("result", json.dumps(best), flush=True)


if __name__ == "__main__":
    main()
