"""`sidelight suggest`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sidelight.cli.options import (
    Device,
    DeviceOption,
    IndexOption,
    JsonOption,
    MethodsOption,
    open_index,
)
from sidelight.errors import BadInputError, TooLargeError


def suggest(
    draft: Annotated[
        Path,
        Argument(
            help="Markdown, text, Word, HTML, wikitext or PDF; - is standard input.",
            allow_dash=True,
        ),
    ],
    index: IndexOption = None,
    as_json: JsonOption = False,
    watch: Annotated[
        bool, Option("--watch", help="Answer again whenever the file is saved, until Ctrl-C.")
    ] = False,
    show_text: Annotated[
        bool, Option("--show-text", help="Only print the text that offsets count in.")
    ] = False,
    title: Annotated[str, Option(help="The draft's subject.", show_default="from the draft")] = "",
    source: Annotated[
        str, Option(help="The draft's own document in the collection.", show_default="the file")
    ] = "",
    cursor: Annotated[int | None, Option(help="Follow the section at this offset.")] = None,
    exclude: Annotated[
        list[str] | None, Option(help="A topic, heading or passage id to leave out.")
    ] = None,
    topics: Annotated[int | None, Option(help="How many.", show_default="10")] = None,
    passages: Annotated[
        int | None, Option(help="How many for each heading.", show_default="3")
    ] = None,
    method: MethodsOption = None,
    device: DeviceOption = Device.AUTO,
) -> None:
    """Show a draft's mentions, the topics that it lacks, and passages for its headings."""
    from sidelight.cli.drafts import markdown_of, suggest_for, text_of
    from sidelight.documents.filenames import title_from_name
    from sidelight.documents.markdown.reader import read_markdown

    if watch and not draft.is_file():
        raise BadInputError(f"{draft}: --watch needs a file that exists")
    text = text_of(draft)
    if show_text:
        sys.stdout.buffer.write(text.encode())
        return
    opened = open_index(index)

    from sidelight.assistant.api import SuggestRequest
    from sidelight.assistant.local import open_assistant
    from sidelight.cli.report import Report
    from sidelight.cli.watch import follow

    assistant = open_assistant(opened, device, method or [])
    source = source or ("" if str(draft) == "-" else draft.resolve().as_uri())

    def answer(text: str, edited_at: int | None = None) -> Report:
        name = title or read_markdown(markdown_of(draft, text)).title
        name = name or (title_from_name(draft) if text.strip() else "")
        at = edited_at if cursor is None else min(cursor, len(text)) if watch else cursor
        request = SuggestRequest(text, name, source, at, exclude or [], topics, passages)
        try:
            return Report(suggest_for(draft, request, assistant.suggest), text, name)
        except TooLargeError as error:
            raise TooLargeError(f"{draft}: {error}") from None

    first = answer(text)
    if watch:
        follow(draft, first, answer, as_json)
    elif as_json:
        print(first.json(indent=2))
    else:
        first.print()
