"""Lines into paragraphs, which run on over columns and pages."""

import re
from collections import defaultdict
from collections.abc import Container
from itertools import pairwise

from fhmm._formats.pdf.lines import Line, commonest

_BULLET = re.compile(r"[•◦▪■●○‣∙·]|[-–*]\s")
_ITEM_NUMBER = re.compile(r"(\(?(\d{1,3}|[a-z]|[ivx]+)[.)]|\[\d{1,3}\])\s")
_SENTENCE_END = re.compile(r"[.!?:。！？…][\"'”’)\]]*$")
_CONTENTS_ENTRY = re.compile(r"(\. ?){4}\s*\w{1,5}$")
# A gap this much larger than the usual one between lines parts two paragraphs.
_PARAGRAPH_GAP = 1.18
_MOST_NOTES = 20
# A gap this early in a line follows a bullet or a number.
_LONGEST_LABEL = 8


def find_paragraphs(lines: list[Line], starts: Container[Line], continuations: Container[Line]) -> list[list[Line]]:
    """Group the lines. Those in ``starts`` are known to open a paragraph, and those in ``continuations`` not to."""
    leading = _leading(lines)
    paragraphs: list[list[Line]] = []
    for index, line in enumerate(lines):
        near = lines[max(index - 4, 0) : index + 3]
        if not paragraphs or line in starts:
            paragraphs.append([line])
        elif line in continuations or _continues(paragraphs[-1], line, near, leading):
            paragraphs[-1].append(line)
        elif (n_notes := _interrupting_notes(paragraphs, line)) and paragraphs[-n_notes - 1][0] not in starts:
            # The notes go ahead of the paragraph that they would split, and so stay on their page.
            paragraphs.append([*paragraphs.pop(-n_notes - 1), line])
        else:
            paragraphs.append([line])
    return paragraphs


def _interrupting_notes(paragraphs: list[list[Line]], line: Line) -> int:
    """Return how many footnotes stand between a line that tops a column and the sentence which it finishes."""
    last = paragraphs[-1][-1]
    if not line.text[0].islower() or (line.page == last.page and line.y > last.y):
        return 0
    for n_notes, paragraph in enumerate(reversed(paragraphs[-_MOST_NOTES:])):
        if paragraph[-1].size > 0.93 * line.size:
            is_open = paragraph[-1].size == line.size and not (ends_sentence(paragraph[-1]) or is_row(paragraph[-1]))
            return n_notes if is_open and paragraph[0].page == last.page and not paragraph[-1].is_monospaced else 0
    return 0


def ends_sentence(line: Line) -> bool:
    """Tell whether a line ends in a full stop or the like, with any closing bracket."""
    return bool(_SENTENCE_END.search(line.text[-8:]))


def is_row(line: Line) -> bool:
    """Tell whether a line belongs to a table or a list of contents."""
    return (
        "\t" in line.text[_LONGEST_LABEL:] or line.text.count("\t") > 1 or bool(_CONTENTS_ENTRY.search(line.text[-20:]))
    )


def _leading(lines: list[Line]) -> dict[float, float]:
    """Return, for each type size, the usual distance between lines within a sentence."""
    gaps = defaultdict(list)
    for above, line in pairwise(lines):
        if above.size == line.size and _is_below(line, above) and line.y - above.y < 2.6 * line.size:
            gaps[line.size].append((round(line.y - above.y, 1), 20 if line.text[0].islower() else 1))
    # A size whose lines seldom run on is taken to be single-spaced.
    return {size: commonest(found, 0.0) for size, found in gaps.items() if sum(weight for _, weight in found) > 10}


def _is_below(line: Line, above: Line) -> bool:
    return line.page == above.page and line.y > above.y and line.overlaps(above)


def _continues(paragraph: list[Line], line: Line, near: list[Line], leading: dict[float, float]) -> bool:
    above, size = paragraph[-1], line.size
    is_mid_sentence = line.text[0].islower() and not ends_sentence(above)
    if line.is_turned or above.is_turned or abs(above.size - size) > (0.15 if is_mid_sentence else 0.06) * size:
        return False
    usual = leading.get(size, 1.3 * size)
    is_below = _is_below(line, above)
    if above.is_monospaced and line.is_monospaced and line.page == above.page:
        return 0 < line.y - above.y <= _PARAGRAPH_GAP * usual
    if is_below and line.y - above.y > usual * (1.5 if is_mid_sentence else _PARAGRAPH_GAP):
        return False
    right = max(other.right for other in near if other.page == above.page and abs(other.left - above.left) < 3 * size)
    room = right - above.right - line.width / len(line.text) * len(line.text.split()[0])
    is_table = is_row(above) and sum(map(is_row, near)) > 1
    if is_mid_sentence and room < size and not is_table and not _ITEM_NUMBER.match(line.text):
        return True
    if above.is_monospaced != line.is_monospaced and room > size:
        return False
    if _BULLET.match(line.text) or is_row(line) or is_row(above):
        return False
    if above.is_bold != line.is_bold and not is_mid_sentence and (len(paragraph) == 1 or ends_sentence(above)):
        return False
    if _ITEM_NUMBER.match(line.text) and (ends_sentence(above) or room > 0 or _ITEM_NUMBER.match(paragraph[0].text)):
        return False
    is_short = room > 0.3 * (right - above.left) and not _is_centred_under(line, above)
    if not is_below:
        is_next_column = line.page > above.page or (line.left >= above.right and line.y < above.y)
        return is_next_column and (is_mid_sentence or not (ends_sentence(above) or is_short))
    if not ends_sentence(above):
        return is_mid_sentence or not is_short
    is_item = len(paragraph) == 1 and (_BULLET.match(above.text) or _ITEM_NUMBER.match(above.text))
    is_indented = abs(line.left - above.left) > 0.7 * size and (len(paragraph) > 1 or line.left > above.left)
    return room < 4 * size and not is_short and not (is_indented and not is_item)


def _is_centred_under(line: Line, above: Line) -> bool:
    return abs(line.left + line.right - above.left - above.right) < 2 and abs(line.left - above.left) > 2
