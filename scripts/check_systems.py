"""Check that every row of the manual's table of systems can be installed from wheels alone.

python -m scripts.check_systems

Each row is resolved for its oldest and its newest Python. Nothing is installed or run.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from scripts.environment import ROOT

_PLATFORMS = {
    "Linux with glibc 2.28 or later, on x86-64 or ARM": (
        "x86_64-manylinux_2_28",
        "aarch64-manylinux_2_28",
    ),
    "Windows, on x86-64 or ARM": ("x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc"),
    "macOS 14 or later, on Apple silicon": ("aarch64-apple-darwin",),
    "macOS 13, on Apple silicon": ("aarch64-apple-darwin",),
    "macOS 13 or later, on Intel": ("x86_64-apple-darwin",),
}
"""The names that uv has for each row. A row that is missing here fails the check."""


@dataclass(frozen=True)
class System:
    """A row of the table."""

    name: str
    oldest_python: str
    newest_python: str


def promised_systems() -> list[System]:
    """Read the table of systems from the manual."""
    manual = (ROOT / "docs/install.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (.+) \| (3\.\d+) to (3\.\d+) \|$", manual)
    if [name for name, *_ in rows] != list(_PLATFORMS):
        sys.exit("The rows of docs/install.md are not those that this check knows.")
    return [System(*row) for row in rows]


def _faults(system: System) -> Iterator[str]:
    macos = re.match(r"macOS (\d+)", system.name)
    environment = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": f"{macos[1]}.0"} if macos else {})
    for platform in _PLATFORMS[system.name]:
        for python in (system.oldest_python, system.newest_python):
            command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "pyproject.toml"]
            command += ["--only-binary=:all:", "--python", sys.executable]
            command += ["--python-platform", platform, "--python-version", python]
            done = subprocess.run(
                command, cwd=ROOT, env=environment, capture_output=True, text=True
            )
            if done.returncode:
                yield f"{system.name}, Python {python}, {platform}:\n{done.stderr}"


def main() -> None:
    """Resolve every row, and exit with the first that fails."""
    for system in promised_systems():
        if fault := next(_faults(system), None):
            sys.exit(fault)
        print(f"ok  {system.name}", flush=True)


if __name__ == "__main__":
    main()
