"""Takes the lines of text out of a PDF, with their places and type.

PDFium runs in a process of its own, where its memory and time have bounds and a crash is harmless.
"""

import ctypes
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from sidelight.errors import BadInputError, TooLargeError

MOST_PAGES, MOST_MEMORY, MOST_SECONDS = 10_000, 1_500_000_000, 120
BROKEN_WORD = "\x02"  # PDFium's sign for a hyphen at the end of a line
REFUSED = 3  # the exit status when the output is a message


class Line(msgspec.Struct, array_like=True, frozen=True):
    """Places are in points, from the page's lower left corner."""

    page: int
    text: str
    left: float
    right: float
    base: float
    size: float
    is_bold: bool


def read_lines(data: bytes) -> list[Line]:
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLargeError(f"this PDF takes more than {MOST_SECONDS} seconds to read") from None
    if done.returncode == REFUSED:
        raise BadInputError(done.stdout.decode())
    if done.returncode:
        raise BadInputError(f"this PDF is damaged, or needs over {MOST_MEMORY / 1e9} GB to read")
    return msgspec.msgpack.decode(done.stdout, type=list[Line])


def _extract(data: bytes) -> Iterator[Line]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
        if len(document) > MOST_PAGES:
            raise TooLargeError(f"more than {MOST_PAGES:,} pages")
        for number, page in enumerate(document, 1):
            yield from _lines_on(page.get_textpage(), number, pypdfium2.raw)
            page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise BadInputError("this PDF is encrypted; save a copy without a password") from None
        raise BadInputError("not a whole PDF file") from None


def _lines_on(page: Any, number: int, pdfium: Any) -> Iterator[Line]:
    raw = page.raw
    codes = (pdfium.FPDFText_GetUnicode(raw, at) for at in range(page.count_chars()))
    characters = "".join(chr(code) if code <= sys.maxunicode else " " for code in codes)
    for match in re.finditer(rf"\S[^\r\n{BROKEN_WORD}]*{BROKEN_WORD}?", characters):
        inked = [at for at in range(*match.span()) if not characters[at].isspace()]
        samples = (inked[(len(inked) - 1) * quarter // 4] for quarter in range(5))
        looks = sorted(_look(raw, at, pdfium) for at in samples)
        size, base, _ = looks[-2]  # so as to pass over a large initial, and small marks and code
        text = match[0].rstrip().encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        left, right = page.get_charbox(inked[0])[0], page.get_charbox(inked[-1])[2]
        yield Line(number, text, left, right, base, size, all(is_bold for *_, is_bold in looks))


def _look(page: Any, at: int, pdfium: Any) -> tuple[float, float, bool]:
    """A character's size, its baseline, and whether it is bold."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(page, at, matrix)
    pdfium.FPDFText_GetCharOrigin(page, at, x, y)
    pdfium.FPDFText_GetFontInfo(page, at, font, len(font), None)
    size = pdfium.FPDFText_GetFontSize(page, at) * math.hypot(matrix.c, matrix.d)
    return round(size, 1), y.value, bool(re.search(rb"(?i)bold|black|medi$|bx\d", font.value))


def _main() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    try:
        sys.stdout.buffer.write(msgspec.msgpack.encode(list(_extract(sys.stdin.buffer.read()))))
    except BadInputError as error:
        sys.stdout.write(str(error))
        sys.exit(REFUSED)


if __name__ == "__main__":
    _main()
