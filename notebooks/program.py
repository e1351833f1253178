"""Calls brokersim for the notebooks."""
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCENARIOS = ROOT / "scenarios"


def brokersim(*words: object) -> str:
    """Runs the program on the PATH, or else the one in build/, and returns its standard output."""
    program = shutil.which("brokersim", path=os.pathsep.join([*os.get_exec_path(), str(ROOT / "build")]))
    if program is None:
        raise FileNotFoundError("brokersim is not on the PATH or in build/: run ./dev build")
    done = subprocess.run([program, *map(str, words)], capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1):  # 1 is a result too: an expectation failed
        raise RuntimeError(done.stderr)
    return done.stdout
