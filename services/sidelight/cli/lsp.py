"""`sidelight lsp`"""

import os
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sidelight.cli.options import (
    Device,
    DeviceOption,
    IndexOption,
    MethodsOption,
    default_state,
    open_index,
)
from sidelight.errors import BadInputError

if TYPE_CHECKING:
    from sidelight.editors.lsp.backend import Backend

REMOTE = "With a gateway"


class Links(StrEnum):
    WIKILINK = "wikilink"
    MARKDOWN = "markdown"


def lsp(
    index: IndexOption = None,
    links: Annotated[
        Links | None, Option(help="How to write links.", show_default="as the draft does")
    ] = None,
    state: Annotated[
        Path | None, Option(help="A folder for dismissals.", show_default="the user's own")
    ] = None,
    method: MethodsOption = None,
    device: DeviceOption = Device.AUTO,
    gateway: Annotated[
        str, Option(metavar="HOST:PORT", help="Its gRPC address.", rich_help_panel=REMOTE)
    ] = "",
    folder: Annotated[
        list[Path] | None,
        Option(help="Only files under it are sent. Repeat it for more.", rich_help_panel=REMOTE),
    ] = None,
    token_file: Annotated[
        Path | None,
        Option(
            help="Holds the token, and is read again when that runs out.",
            show_default="the variable SIDELIGHT_TOKEN",
            rich_help_panel=REMOTE,
        ),
    ] = None,
    prefix: Annotated[
        str | None,
        Option(help="Of the drafts' ids.", show_default="the token's", rich_help_panel=REMOTE),
    ] = None,
    tls: Annotated[
        bool | None,
        Option(help="Encrypt.", show_default="unless it is this machine", rich_help_panel=REMOTE),
    ] = None,
    tls_ca: Annotated[
        Path | None, Option(help="Who signed its certificate, as PEM.", rich_help_panel=REMOTE)
    ] = None,
    reader: Annotated[
        str,
        Option(
            metavar="URL",
            help="Its HTTP address, for links to sources that have none.",
            rich_help_panel=REMOTE,
        ),
    ] = "",
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = True,  # VS Code's client adds it
) -> None:
    """Serve suggestions to an editor, as a language server on standard input and output."""
    if sys.stdin.isatty():
        raise BadInputError("an editor starts this command; docs/editors.md has the settings")
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get into the protocol

    from sidelight.assistant.insertions import LinkStyle
    from sidelight.editors.lsp.server import Server
    from sidelight.runtime.logs import start_logging

    # A wrong option is found while loading, and so is shown in the editor and not in its log.
    def load() -> "Backend":
        if gateway:
            return _remote(gateway, folder or [], token_file, prefix, tls, tls_ca)
        if folder or token_file or prefix or tls or tls_ca:
            raise BadInputError("--folder, --token-file, --prefix and --tls go with --gateway")
        return _local(index, state, device, method or [])

    start_logging("lsp", "warning")
    Server(load, LinkStyle(links) if links else None, reader).serve(sys.stdin.buffer, protocol)
    os._exit(0)  # an orderly end would wait for torch to load, or abort within it


def _local(folder: Path | None, state: Path | None, device: str, methods: list[str]) -> "Backend":
    from sidelight.editors.lsp.dismissals import Dismissals

    index = open_index(folder and folder.expanduser())
    dismissals = Dismissals((state or default_state(index)).expanduser() / "dismissals.sqlite")

    from sidelight.cli.loading import Loader
    from sidelight.editors.lsp.local import LocalBackend
    from sidelight.runtime.versions import Versions

    editions = Versions(partial(Loader(index, methods).local, device))
    editions.start(index)
    return LocalBackend(editions, dismissals)


def _remote(
    address: str,
    folders: list[Path],
    token_file: Path | None,
    prefix: str | None,
    encrypts: bool | None,
    authority: Path | None,
) -> "Backend":
    from sidelight.cli.connection import read_token, tls_for
    from sidelight.editors.lsp.remote import RemoteBackend, Sharing

    tls = tls_for(address, encrypts, authority)
    folders = [folder.expanduser() for folder in folders]  # no shell has done it
    for folder in folders:
        # A relative one would change with the folder in which the editor was started.
        if not (folder.is_absolute() and folder.is_dir()):
            raise BadInputError(f"--folder {folder}: not the full path of a folder")
    sharing = Sharing([folder.resolve() for folder in folders], prefix)
    return RemoteBackend(address, partial(read_token, token_file), tls, sharing)
