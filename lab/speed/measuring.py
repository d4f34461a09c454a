"""The benchmark's parts, each of which adds its figures."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lab.operations.topology import Topology, deployed, embedded
from lab.speed import command, entailment, servers
from lab.speed.library import Library, Race
from lab.speed.texts import SENTENCES, WEB, Workloads
from lab.speed.timing import Cost, on_cores

COMMAND, SERVER, SERVICES = "Command line", "Embedded server", "Separate services"
REPEATS = 3
LONG_COMMAND = f"{COMMAND}, the pages {REPEATS} times over"
SCHEMA_PAGES = 96
TIMED_SENTENCES = 200


@dataclass
class Figures:
    """What has been measured. Dictionaries go by the kind of text, or first by the interface."""

    races: dict[str, Race] = field(default_factory=dict)
    commands: dict[str, Cost] = field(default_factory=dict)
    served: dict[str, dict[str, servers.Served]] = field(default_factory=dict)
    unstored: servers.Served | None = None
    """The web pages through the separate services, with `store` false."""
    two_cores: dict[str, tuple[Cost, Cost]] = field(default_factory=dict)
    """The web pages on one core, and on two."""
    latency: servers.Latency | None = None
    schemas: dict[int, float] = field(default_factory=dict)
    start: command.Start | None = None
    contest: entailment.Contest | None = None


@dataclass
class Benchmark:
    """Everything runs on the same one core, but for the second half of `cores`."""

    data: Path
    workloads: Workloads
    labelled: int
    rounds: int
    figures: Figures = field(default_factory=Figures)

    @cached_property
    def _library(self) -> Library:
        return Library()

    @on_cores(1)
    def library(self) -> None:
        """Python, beside stock spaCy, with each stage's share."""
        self.figures.races = {kind: self._library.race(documents) for kind, documents in self.workloads.items()}

    @on_cores(1)
    def command(self) -> None:
        """The command line, with its start."""
        self.figures.commands = {kind: command.extract(documents) for kind, documents in self.workloads.items()}

    @on_cores(1)
    def server(self) -> None:
        """The embedded server, its worker's memory, and the wait for one sentence."""
        with embedded() as topology:
            self._serve(SERVER, topology)
            if sentences := self.workloads.get(SENTENCES):
                self.figures.latency = servers.latency(topology, sentences[:TIMED_SENTENCES], self._library.nlp)

    @on_cores(1)
    def services(self) -> None:
        """The processes of docker-compose.yml, with PostgreSQL and Redis."""
        with deployed() as topology:
            self._serve(SERVICES, topology)
        with deployed() as topology:  # New processes, which have not met the pages' words.
            servers.warm_up(topology)
            self.figures.unstored = servers.serve(topology, self.workloads[WEB], Library(), store=False)

    def cores(self) -> None:
        """Two workers on two cores, against one on one."""
        pages = self.workloads[WEB]

        def serve(workers: int) -> Cost:
            with embedded(workers) as topology:
                servers.warm_up(topology)
                return servers.cost_to_serve(topology, pages)

        def both(run: Callable[[int], Cost]) -> tuple[Cost, Cost]:
            return on_cores(1)(run)(1), on_cores(2)(run)(2)

        self.figures.two_cores = {
            COMMAND: both(lambda workers: command.extract(pages, workers)),
            LONG_COMMAND: both(lambda workers: command.extract(pages * REPEATS, workers)),
            SERVER: both(serve),
        }

    @on_cores(1)
    def schema(self) -> None:
        """A large custom schema against a small one."""
        self.figures.schemas = self._library.schema_seconds(self.workloads[WEB][:SCHEMA_PAGES])

    @on_cores(1)
    def start(self) -> None:
        """From the command's start to its first fact."""
        self.figures.start = command.start(self.rounds)

    @on_cores(1)
    def entailment(self) -> None:
        """The zero-shot baseline, which needs the `lab` extra and fetches its model."""
        self.figures.contest = entailment.contest(self._library, self.data, self.labelled)

    def _serve(self, way: str, topology: Topology) -> None:
        servers.warm_up(topology)
        library = Library()  # A new one, which like the server has not met the texts' words.
        self.figures.served[way] = {
            kind: servers.serve(topology, each, library) for kind, each in self.workloads.items()
        }


PARTS = ("library", "command", "server", "services", "cores", "schema", "start", "entailment")
