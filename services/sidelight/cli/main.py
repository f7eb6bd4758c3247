"""The `sidelight` command."""

import atexit
import gc
import io
import os
import sys

import typer

from sidelight.cli import (
    bridge,
    build,
    evaluate,
    info,
    lsp,
    predict,
    rollback,
    serve,
    suggest,
    token,
    train,
)
from sidelight.cli.terminal import printable
from sidelight.errors import SidelightError

app = typer.Typer(
    help="A research assistant for people who write.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, drafts among them
)
for command in (
    build.build,
    info.info,
    rollback.rollback,
    suggest.suggest,
    predict.predict,
    train.train,
    evaluate.evaluate,
    token.token,
    lsp.lsp,
    bridge.bridge,
):
    app.command()(command)
app.command("serve", context_settings={"auto_envvar_prefix": "SIDELIGHT"})(serve.Serve)


def main() -> None:
    # Loading makes many objects and little garbage.
    gc.set_threshold(1_000_000 if sys.argv[1:2] == ["suggest"] else 100_000)
    atexit.register(gc.freeze)  # so that the exit does not look through them all
    if sys.argv[1:2] in (["suggest"], ["serve"], ["predict"], ["lsp"], ["bridge"]):
        # One answer's matrices are too small to gain from more threads.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that lacks a character
    try:
        app()
    except SidelightError as error:
        sys.exit(f"sidelight: {printable(str(error))}")
