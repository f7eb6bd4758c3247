"""Options that several commands share. Each is also an environment variable."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from sidelight.cli.terminal import showing_progress

if TYPE_CHECKING:
    from sidelight.index.folder import Index


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


def _settled(context: Context, device: Device) -> Device:
    # One writer's batches are too small to pay for starting CUDA.
    if device == Device.AUTO and context.info_name in ("suggest", "lsp"):
        return Device.CPU
    # Refused before any work. The language server finds out as it loads, and tells the editor.
    if device == Device.CUDA and context.info_name != "lsp":
        from sidelight.runtime.networks import choose_device

        choose_device(device)
    return device


IndexOption = Annotated[
    Path | None,
    Option(
        "--index",
        envvar="SIDELIGHT_INDEX",
        help="An index folder.",
        show_default="the sample collection",
    ),
]
DeviceOption = Annotated[
    Device,
    Option(
        "--device",
        envvar="SIDELIGHT_DEVICE",
        help="Where the models run. auto takes a GPU, except for one writer: suggest and lsp.",
        callback=_settled,
    ),
]
MethodsOption = Annotated[
    list[str] | None,
    Option(
        "--method", envvar="SIDELIGHT_METHOD", help="A trained method for topics or for passages."
    ),
]
SeedOption = Annotated[
    int, Option("--seed", min=0, max=2**31 - 1, help="The same seed gives the same result.")
]
SecretOption = Annotated[
    str,
    Option(
        "--secret",
        envvar="SIDELIGHT_SECRET",
        help="Signs tokens. With one, every call needs a token. Prefer the variable.",
        show_default=False,
    ),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]


def default_state(index: "Index") -> Path:
    """Document ids and dismissals mean something for one collection only."""
    import platformdirs

    from sidelight.documents.words import key_of

    return platformdirs.user_state_path("sidelight") / f"{key_of(index.manifest.collection):016x}"


def open_index(folder: Path | None) -> "Index":
    from sidelight.index.folder import Index

    if folder:
        return Index(folder)
    from sidelight.builder.sample import sample_index

    with showing_progress() as progress:
        return sample_index(progress)
