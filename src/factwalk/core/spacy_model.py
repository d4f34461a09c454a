"""Finds en_core_web_lg, or fetches it once. spaCy's models are not on PyPI, so it comes from conda-forge."""

import asyncio
import importlib.util
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from factwalk.core.errors import UnavailableError

NAME, VERSION = "en_core_web_lg", "3.8.0"
_FOLDER = f"{NAME}-{VERSION}"


def model_path() -> Path:
    """The folder to give `spacy.load`: the installed package's, or else the one in the user's cache."""
    package = importlib.util.find_spec(NAME)
    if package and package.origin and (installed := Path(package.origin).parent / _FOLDER).is_dir():
        return installed
    from platformdirs import user_cache_path

    return cached_model(user_cache_path("factwalk"))


def cached_model(cache: Path, channel: str = "conda-forge") -> Path:
    """The model in a cache folder, fetched if it is missing. It appears there whole or not at all."""
    from filelock import FileLock

    model = cache / _FOLDER
    if model.is_dir():
        return model
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "fetch.lock"):
            if not model.is_dir():
                _fetch(channel, model)
    except Exception as error:  # rattler's errors share no base class.
        raise UnavailableError(
            f"The language model {NAME} {VERSION} could not be fetched from {channel} into {cache}: {error}. "
            "Check the network and the disk and try again, or install that spaCy model yourself."
        ) from error
    return model


def _fetch(channel: str, model: Path) -> None:
    scratch = model.with_name("fetching")
    shutil.rmtree(scratch, ignore_errors=True)
    print(f"Fetching the language model {NAME} (400 MB, once) into {model.parent}", file=sys.stderr, flush=True)
    try:
        with ThreadPoolExecutor(1) as thread:  # The caller may be inside an event loop already.
            thread.submit(asyncio.run, _download(channel, scratch)).result()
        (scratch / "package" / "site-packages" / NAME / _FOLDER).rename(model)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


async def _download(channel: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer, extract
    from rich.console import Console
    from rich.progress import Progress

    gateway = Gateway(cache_dir=scratch / "index")
    found = await gateway.query([channel], ["noarch"], [f"spacy-model-{NAME} =={VERSION}"], recursive=False)
    records = [record for subdir in found for record in subdir]
    if not records:
        raise LookupError("the channel does not hold it")
    record = max(records, key=lambda record: record.build_number)
    archive = scratch / record.file_name
    scratch.mkdir(exist_ok=True)
    with archive.open("wb") as file, Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(NAME, total=record.size)

        class Writer:
            def write(self, data: bytes) -> int:
                progress.advance(task, len(data))
                return file.write(data)

        await download_to_writer(Client(), record.url, Writer())
    if extract(archive, scratch / "package")[0] != record.sha256:
        raise ValueError("the download's checksum is not the one that the channel lists")
