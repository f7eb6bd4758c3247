"""`sidelight suggest --watch`"""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text

from sidelight.cli.drafts import text_of
from sidelight.cli.report import Report
from sidelight.cli.saves import saves
from sidelight.cli.terminal import printable
from sidelight.documents.changes import shared_ends
from sidelight.errors import BadInputError

Answer = Callable[[str, int | None], Report]  # for a text, and where it was edited


def follow(file: Path, report: Report, answer: Answer, as_json: bool) -> None:
    console = Console()
    for number in (signal.SIGINT, signal.SIGTERM):  # so that the screen is given back
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if console.is_terminal and not (as_json or console.is_dumb_terminal):
            _on_screen(console, file, report, answer)
        else:
            _in_turn(file, report, answer, as_json)


def _in_turn(file: Path, report: Report, answer: Answer, as_json: bool) -> None:
    def show(report: Report) -> None:
        if as_json:
            print(report.json(), flush=True)
        else:
            report.print()
            print("\n* * *\n", flush=True)

    show(report)
    for news in saves(file, text_of):
        outcome = _answered(news, report, lambda text, _: answer(text, None))
        if isinstance(outcome, BadInputError):
            print(f"sidelight: {_waiting(outcome)}", file=sys.stderr)
        elif outcome and outcome is not report:
            show(report := outcome)


def _on_screen(console: Console, file: Path, report: Report, answer: Answer) -> None:
    """One screenful, with passages for the section that changed."""
    status = watching = Text(f"Watching {printable(file.name)}. Ctrl-C stops it.", "dim")
    size = None
    with console.screen() as screen:
        for news in saves(file, text_of):
            outcome = _answered(news, report, answer)
            if isinstance(outcome, BadInputError):
                status = Text(_waiting(outcome), "yellow")
            elif outcome:
                report, status = outcome, watching
            if outcome or console.size != size:
                size = console.size
                lines = report.lines(console, size.height - 1)
                lines += [Text()] * (size.height - 1 - len(lines))
                screen.update(Text("\n", no_wrap=True, overflow="ellipsis").join([*lines, status]))


def _answered(
    news: str | BadInputError | None, last: Report, answer: Answer
) -> Report | BadInputError | None:
    if not isinstance(news, str):
        return news
    try:
        return last if news == last.draft else answer(news, _edited_at(last.draft, news))
    except BadInputError as error:
        return error


def _edited_at(old: str, new: str) -> int:
    """The end of the last line that changed, so that a new heading counts as its own section."""
    head, tail = shared_ends(old, new)
    last = head + max(len(new[head : len(new) - tail].rstrip("#\r\n ")) - 1, 0)
    return (new + "\n").index("\n", last)


def _waiting(error: BadInputError) -> str:
    return f"{printable(str(error))}; waiting for the next save"
