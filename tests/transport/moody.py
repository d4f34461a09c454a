"""A function for workers that misbehaves on request."""

import os
import signal
import time

from factwalk.core.errors import BadInputError, UnavailableError


def build():
    return act


def fail_to_build():
    raise UnavailableError("No model.")


def act(wish):
    print("Libraries print things.")
    if wish == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if wish == "hang":
        time.sleep(600)
    if wish == "refuse":
        raise BadInputError("Not that.")
    if wish.startswith("secret"):
        raise KeyError(wish)
    return os.getpid(), os.environ["OPENBLAS_NUM_THREADS"]
