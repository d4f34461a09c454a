"""Programs that are not Python's: the machine's own, or else fetched from conda-forge."""

import asyncio
import shutil
import sys
from pathlib import Path


def program(name: str) -> Path:
    """A program whose package has its name. A fetched one is kept in this Python environment."""
    if installed := shutil.which(name):
        return Path(installed)
    kept = Path(sys.prefix) / "programs" / name / "bin" / name
    return kept if kept.exists() else _fetched(name, kept.parents[1]) / name


def postgres_programs(scratch: Path) -> Path:
    """The folder of PostgreSQL's programs. Fetched ones go to a scratch folder, as another user must reach them."""
    installed = shutil.which("initdb")
    return Path(installed).resolve().parent if installed else _fetched("postgresql", scratch / "programs")


def _fetched(package: str, prefix: Path) -> Path:
    from rattler import VirtualPackage, install, solve

    async def fetch() -> None:
        records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
        await install(records, prefix, show_progress=False)

    asyncio.run(fetch())
    return prefix / "bin"
