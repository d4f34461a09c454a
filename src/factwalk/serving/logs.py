"""Logs as JSON, one object a line. They hold no document text, no names searched for and no keys."""

import datetime
import json
import logging
import traceback
from pathlib import PurePath

from factwalk.serving.caller import current_caller

_log = logging.getLogger("factwalk")
_LEVELS = {"factwalk": "INFO", "uvicorn": "INFO", "asyncio": "ERROR", "procrastinate": "ERROR"}


def note(message: str, level: int = logging.INFO, **fields: object) -> None:
    """Logs a fixed message, with whatever varies in fields of its own."""
    _log.log(level, message, extra={"fields": fields})


class JsonLines(logging.Formatter):
    """An exception is given by its kind and its stack alone, as its message may quote a document."""

    def format(self, record: logging.LogRecord) -> str:
        """One line."""
        entry: dict[str, object] = {
            "time": datetime.datetime.fromtimestamp(record.created, datetime.UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().strip(),
        }
        if request_id := current_caller().request_id:
            entry["request_id"] = request_id
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            entry["error"] = type(error).__name__
            entry["stack"] = [f"{PurePath(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry | getattr(record, "fields", {}))


def log_as_json() -> None:
    """Sends this process's logs to standard error. Other libraries are silenced, as some quote what they read."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)
    logging.captureWarnings(True)
    for name, level in _LEVELS.items():
        logging.getLogger(name).handlers = [handler]
        logging.getLogger(name).setLevel(level)
