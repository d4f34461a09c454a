"""The public HTTP API."""

from factwalk.gateway.admission import is_loopback
from factwalk.gateway.app import create_app

__all__ = ["create_app", "is_loopback"]
