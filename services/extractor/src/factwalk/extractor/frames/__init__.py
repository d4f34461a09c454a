"""How and for when a sentence states each pair: its modality, its speaker and its time."""

from factwalk.core.candidates import Candidates, Frame
from factwalk.extractor.frames.dates import date_marks
from factwalk.extractor.frames.former import former_marks
from factwalk.extractor.frames.marks import frames_of
from factwalk.extractor.frames.modality import modality_marks
from factwalk.extractor.frames.speech import speaker_marks
from factwalk.extractor.syntax import Syntax


def find_frames(syntax: Syntax, candidates: Candidates) -> dict[int, Frame]:
    """By row, the frames of the pairs that are not plainly asserted or that have qualifiers."""
    modal = modality_marks(syntax)
    unreal = {token for mark in modal for token in mark.tokens}
    marks = [*modal, *speaker_marks(syntax), *former_marks(syntax, unreal), *date_marks(syntax, unreal)]
    return frames_of(marks, syntax, candidates) if marks else {}
