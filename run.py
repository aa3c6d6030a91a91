"""Set gridlab up in `.venv`, once, and then run it.

python3.15 run.py [ARGUMENTS]         the `gridlab` command; with no arguments, the app
python3.15 run.py test [ARGUMENTS]    the tests
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(name: str, *what: str) -> None:
    """Install something, unless that has been done for this `pyproject.toml` in this folder."""
    receipt = VENV / f"installed-{name}"
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Installing {name} into {VENV}; this happens once.", file=sys.stderr)
    if not receipt.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *what]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why.")
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    needed = (ROOT / ".python-version").read_text().strip()
    if sys.version_info < tuple(map(int, needed.split("."))):
        sys.exit(f"gridlab needs Python {needed}. Run: python{needed} run.py")
    install("gridlab", "--requirement", "requirements.txt")
    command, folder = ["gridlab", *arguments], None
    if arguments[:1] == ["test"]:
        install("test-tools", "--group", "test")
        command, folder = ["pytest", "--numprocesses=2", *arguments[1:]], ROOT
    with subprocess.Popen([PYTHON, "-m", *command], cwd=folder) as child:
        # Ctrl-C reaches the child too, which knows how to stop.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
