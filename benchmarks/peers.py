"""Environments for the packages that we compare with, some of which need an old NumPy or SciPy."""

import os
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

PEERS = {
    "horns": ["horns==0.6.0", "numpy<2", "scipy", "matplotlib"],
    "scikit-rmt": ["scikit-rmt==2.1.1"],
    "thresholds": ["screenot==0.0.2", "optht==0.2.0"],
}


def peer_python(name: str) -> Path:
    """The interpreter of a peer's environment, which is made on first use."""
    home = Path(__file__).parent / ".peers" / name
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = home / "installed"
    if not installed.exists():
        uv = [find_uv_bin(), "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, home], check=True)
        subprocess.run([*uv, "pip", "install", "--python", python, *PEERS[name]], check=True)
        installed.touch()
    return python
