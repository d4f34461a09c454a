"""Asks a round's questions at the terminal."""

import sys
from itertools import pairwise
from pathlib import Path

from rich.console import Console
from rich.text import Text
from typer import getchar

from factwalk.api.teaching import Teacher
from factwalk.cli.terminal import say
from factwalk.core.escaping import for_terminal
from factwalk.core.schema import RelationType, parse_example
from factwalk.teach.files import note_in_file
from factwalk.teach.views import Answer, KnownPair, Question

KEYS = {"y": "yes", "n": "no", "s": "skip", "u": "undo", "q": "quit"}


def review(teacher: Teacher, file: Path, name: str, pairs: list[KnownPair]) -> int:
    """Round after round, until the user quits or nothing is left. Saves each answer at once, and counts them."""
    console, bare = Console(stderr=True, highlight=False), RelationType(name=name)
    waiting: list[Question] = []
    answered: list[Question] = []
    skipped: list[str] = []
    said: set[str] = set()
    while waiting or (waiting := _next_round(teacher, note_in_file(file, bare), pairs, skipped, said)):
        _show(console, waiting[0], name, len(answered) + 1)
        if (key := _key(console)) == "q":
            break
        if key == "s":
            skipped.append(waiting.pop(0).key)
        elif key != "u":
            note_in_file(file, bare, _answer(waiting[0], key == "y"))
            answered.append(waiting.pop(0))
        elif answered:
            note_in_file(file, bare, _answer(answered[-1], None))
            waiting.insert(0, answered.pop())
    return len(answered)


def _next_round(
    teacher: Teacher, relation: RelationType, pairs: list[KnownPair], skipped: list[str], said: set[str]
) -> list[Question]:
    asked = teacher.ask(relation, pairs, skipped)
    for notice in asked.notices:
        if notice not in said:
            said.add(notice)
            say(notice)
    return asked.questions


def _answer(question: Question, accepted: bool | None) -> Answer:
    return Answer(pattern=question.pattern, examples=question.examples, accepted=accepted)


def _show(console: Console, question: Question, name: str, number: int) -> None:
    about = f"the pattern {question.pattern} ({question.matches} matches)" if question.pattern else "this"
    console.print(Text(for_terminal(f"\n{number}. Does {about} say “{name}”?"), "bold"))
    for example in map(parse_example, question.examples):
        ends = {example.subject: "bold cyan", example.object: "bold magenta"}
        pieces = pairwise(sorted({0, *example.subject, *example.object, len(example.text)}))
        styled = {piece: (for_terminal(example.text[slice(*piece)]), ends.get(piece, "")) for piece in pieces}
        console.print(Text.assemble("   ", *styled.values()))
        console.print(Text.assemble("     ", styled[example.subject], " → ", styled[example.object]))


def _key(console: Console) -> str:
    """One key at a terminal, or one line from a pipe. The end of the input quits."""
    while True:
        console.print(Text("   " + "  ".join(f"({key}){word[1:]}" for key, word in KEYS.items()) + " ", "dim"), end="")
        typed = getchar() if sys.stdin.isatty() else sys.stdin.readline() or "q"
        key = typed.strip().lower()[:1]
        console.print(KEYS.get(key, ""))
        if key in KEYS:
            return key
