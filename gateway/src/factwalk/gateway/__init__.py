"""The public HTTP API."""

from factwalk.gateway.app import create_app
from factwalk.gateway.jobs.worker import create_worker

__all__ = ["create_app", "create_worker"]
