"""Makes the default method's model: `python -m lab.training.train --data FOLDER`.

Each step leaves its result in the work folder, so a run can stop between steps, or move to another machine: `teacher`,
`answers` and `student` read only that folder, and use a GPU if there is one.
"""

import argparse
from functools import cached_property
from pathlib import Path

import torch

from factwalk.grounder.learned.encoder import SHIPPED
from lab.training import corpus
from lab.training.answers import write_answers
from lab.training.batches import DEVICE
from lab.training.loss import held_out_batches
from lab.training.network import Network
from lab.training.optimising import restore, save
from lab.training.readers import STUDENT, TEACHER, StudentReader, TeacherReader
from lab.training.student import Aim, Prompter, train_student
from lab.training.teacher import train_teacher

STEPS = ("prepare", "teacher", "answers", "student", "export", "weigh")


class Run:
    """A method for each step."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.work = options, options.work

    @cached_property
    def corpus(self) -> corpus.Corpus:
        return corpus.load(self.work)

    def prepare(self) -> None:
        corpus.save(corpus.prepare(self.options.data, self.work), self.work)

    def teacher(self) -> None:
        network = Network(TeacherReader(self.options.teacher))
        train_teacher(network, self.corpus, self.options.teacher_steps)
        save(network, self.work / "teacher.pt")

    def answers(self) -> None:
        teacher = restore(Network(TeacherReader(self.options.teacher)), self.work / "teacher.pt").to(DEVICE)
        pieces = StudentReader(self.options.student).featurizer
        write_answers(teacher, pieces, self.corpus, self.work / "answers", self.options.copies)

    def student(self) -> None:
        network = Network(StudentReader(self.options.student))
        self.distil(network, Prompter())
        save(network, self.work / "student.pt")

    def distil(self, network: Network, prompter: Prompter) -> None:
        aim = Aim(self.options.student_steps, self.options.heads, self.options.units)
        train_student(network, prompter, self.work / "answers", held_out_batches(network, self.corpus), aim)

    def export(self) -> None:
        from lab.training.export import examples_of, export

        student = restore(Network(StudentReader(self.options.student)), self.work / "student.pt")
        export(student, examples_of(student, self.corpus), self.options.student, self.options.model)

    def weigh(self) -> None:
        from lab.training.weigh import weigh

        weigh(self.options.data, self.work, self.options.model)


def command_line() -> argparse.ArgumentParser:
    """The defaults are those of the shipped model."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="the steps to take")
    parser.add_argument("--data", type=Path, help="the folder of data sets, for `prepare` and `weigh`")
    parser.add_argument("--work", type=Path, default=Path("work/encoder"))
    parser.add_argument("--model", type=Path, default=SHIPPED, help="the folder to write")
    parser.add_argument("--teacher", default=TEACHER, help="a RoBERTa model's name or folder")
    parser.add_argument("--student", default=STUDENT, help="the name or folder of all-MiniLM-L6-v2")
    parser.add_argument("--teacher-steps", type=int, default=2000)
    parser.add_argument("--copies", type=float, default=1.0, help="scales how many variants the teacher answers")
    parser.add_argument("--student-steps", type=int, default=10000)
    parser.add_argument("--heads", type=int, default=36, help="the attention heads to keep, of 72")
    parser.add_argument("--units", type=int, default=3072, help="the inner units to keep, of 9,216")
    return parser


def main() -> None:
    parser = command_line()
    run = Run(parser.parse_args())
    if not run.options.data and {"prepare", "weigh"} & {*run.options.only}:
        parser.error("`prepare` and `weigh` need --data")
    torch.set_float32_matmul_precision("high")
    for step in run.options.only:
        torch.manual_seed(0)
        getattr(run, step)()


if __name__ == "__main__":
    main()
