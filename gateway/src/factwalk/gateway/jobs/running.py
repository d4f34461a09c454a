"""Takes one part of a job through the pipeline, whoever handed it out."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from factwalk.api import Factwalk
from factwalk.api.runner import reportable
from factwalk.core.errors import ServiceLostError, UnavailableError
from factwalk.kb.job_parts import Attempt, Part, PartId
from factwalk.serving.caller import Caller, current_caller, working_for
from factwalk.serving.logs import note
from factwalk.serving.metrics import DOCUMENTS, timed
from factwalk.serving.resources import collecting_seldom

PAUSE_SECONDS = 1.0


class PartRunner:
    """Waits out a service or a store that is down, for as long as that takes. Any thread may use it."""

    def __init__(self, factwalk: Factwalk) -> None:
        self.factwalk, self.database = factwalk, factwalk.kb.database
        self.threads = factwalk.workers + 1
        """One more than the stages can keep busy, so that they go on while a batch is stored."""
        self.stopping = threading.Event()

    def finish(self, part_id: PartId) -> bool:
        """Gives each of the part's documents an outcome. False if it was told to stop first."""
        with working_for(Caller(part_id.job, self.stopping)):
            while not self.stopping.is_set():
                try:
                    part = Part.find(self.database, part_id)
                    while part and (attempt := part.begin()):
                        self._make(part, attempt)
                    return True
                except UnavailableError as error:
                    if not self.stopping.is_set():
                        note("job waits", logging.WARNING, reason=str(error))
                        # No attempt is begun during an outage, so a crash at that time counts against no document.
                        self.stopping.wait(PAUSE_SECONDS)
                        self._persist(self.factwalk.check)
        return False

    def _make(self, part: Part, attempt: Attempt) -> None:
        try:
            current_caller().require()
            extractions = self.factwalk.extractions(attempt.documents, part.task)
            with timed("store"), collecting_seldom():
                self.factwalk.kb.link(extractions)
                done = part.settle(attempt, extractions)
        except UnavailableError as error:
            if not isinstance(error, ServiceLostError):
                self._persist(partial(part.withdraw, attempt))
            raise
        except Exception as error:
            fault = reportable(error)
            note("attempt failed", logging.WARNING, first=attempt.positions[0], code=fault.code)
            part.blame(attempt, fault)
        else:
            DOCUMENTS.labels("done").inc(done)
            note("documents done", first=attempt.positions[0], documents=done)

    def _persist(self, action: Callable[[], None]) -> None:
        """Tries until what it needs is there, or until it is told to stop."""
        while True:
            with suppress(UnavailableError):
                return action()
            if self.stopping.wait(PAUSE_SECONDS):
                return None
