"""What one encoder pass for parse, names and grounding would lose: `python -m lab.training.one_pass`.

It trains a student that is told neither labels nor mention types, and that must predict the parser's trees and names
as well. It needs the work folder of `lab.training.train` after its `answers` step, and writes no model.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from factwalk.extractor.pairs import pair_batch
from factwalk.grounder.learned.features import DEPENDENCIES, KINDS, TYPES, Inputs
from lab.training.answers import Answers, heads_of
from lab.training.batches import on_device, run, tensors
from lab.training.corpus import Corpus
from lab.training.network import Network
from lab.training.readers import WIDTH, StudentReader
from lab.training.student import Prompter
from lab.training.train import Run, command_line

ARC, WEIGHT = 128, 0.5


def _names(inputs: Inputs) -> Tensor:
    """For each token, its name's type if it has one, and whether it begins that name."""
    first, stop, _, type_, kind = inputs.mentions[..., None].unbind(2)
    at = torch.arange(inputs.tokens.shape[1], device=first.device)
    return (((first <= at) & (at < stop) & (kind == KINDS["name"])) * (2 * type_ + (at == first))).amax(1)


class Parsing(Prompter):
    """Also reads a tree and names off the student's states."""

    def __init__(self) -> None:
        super().__init__()
        self.sizes = [ARC, ARC, len(DEPENDENCIES) + 1, 2 * len(TYPES) + 2]
        self.read = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, sum(self.sizes)))

    def guesses(self, states: Tensor, inputs: Inputs, heads: Tensor) -> dict[str, tuple[Tensor, Tensor]]:
        """For each task, the scores of all real tokens and the parser's own answers."""
        child, head, labels, names = self.read(states).split(self.sizes, -1)
        real = heads >= 0
        arcs = (child @ head.mT / ARC**0.5).masked_fill(~real[:, None], -1e4)
        tasks = {"heads": (arcs, heads), "labels": (labels, inputs.tokens[..., 1]), "names": (names, _names(inputs))}
        return {name: (scores[real], wanted[real]) for name, (scores, wanted) in tasks.items()}

    def forward(self, states: Tensor, answers: Answers) -> dict[str, Tensor]:
        tasks = self.guesses(states, answers.inputs, answers.heads)
        losses = {name: WEIGHT * functional.cross_entropy(*task, reduction="sum") for name, task in tasks.items()}
        return super().forward(states, answers) | losses


def unhinted(pretrained: str) -> Network:
    """A student whose reader learns nothing from the parser."""
    network = Network(StudentReader(pretrained))
    for table in (network.label_hint, network.type_hint):
        nn.init.zeros_(table.weight).requires_grad_(False)
    return network


@torch.no_grad()
def agreement(network: Network, parsing: Parsing, corpus: Corpus) -> dict[str, float]:
    """The share of held-out tokens on which it agrees with the parser; for names, of the tokens in a name."""
    sentences = [sample.sentence for sample in corpus.held_out if len(sample.sentence.words) <= 60]
    paired = [each for each in zip(sentences, pair_batch(sentences), strict=True) if len(each[1].pairs)]
    inputs = on_device(tensors([network.reader.featurizer.sentence(*each) for each in paired]))
    heads = on_device(heads_of([sentence for sentence, _ in paired]))
    tasks = parsing.guesses(run(network.eval(), inputs)[2], inputs, heads)
    right = {name: (scores.argmax(-1) == wanted).float() for name, (scores, wanted) in tasks.items()}
    right["names"] = right["names"][tasks["names"][1] > 0]
    return {name: round(each.mean().item(), 3) for name, each in right.items()}


if __name__ == "__main__":
    training = Run(command_line().parse_args())
    student, prompter = unhinted(training.options.student), Parsing()
    training.distil(student, prompter)
    print(agreement(student, prompter, training.corpus))
