"""What gRPC and HTTP add to `Suggest` in one process, beside the same call from Python."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parent.parent / "deploy"))

from processes import Server
from sidelight.assistant.local import open_assistant
from sidelight.builder.sample import EXAMPLE_DRAFT
from sidelight.cli.options import open_index
from sidelight.client import Answer, Client, SuggestRequest
from sidelight.runtime.remote import open_channel
from sidelight.v1 import assistant_pb2
from sidelight.v1.assistant_pb2_grpc import AssistantServiceStub

WARMING, IN_A_ROW = 20, 10


def ways_to_ask(
    server: Server, index: Path, text: str, answers: list[Answer]
) -> dict[str, Callable[[], object]]:
    assistant, client = open_assistant(index, "cpu"), Client(server.address)
    stub = AssistantServiceStub(open_channel(server.address))
    web, request = (
        HTTPConnection("127.0.0.1", server.http_port),
        SuggestRequest(text, answers=answers),
    )

    def post() -> object:
        web.request("POST", "/v1/suggest", json.dumps({"text": text, "answers": answers}).encode())
        return json.load(web.getresponse())["topics"]

    return {
        "Python": lambda: assistant.suggest(request),
        "gRPC": lambda: stub.Suggest(assistant_pb2.SuggestRequest(text=text, answers=answers)),
        "gRPC, into the client's dataclasses": lambda: client.suggest(request),
        "HTTP": post,
    }


def measure(ways: dict[str, Callable[[], object]], server: Server, calls: int) -> None:
    """The ways take turns, so that a change in the machine's speed meets them all."""
    serving = psutil.Process(server.child.pid)
    seconds, cpu = {name: [] for name in ways}, dict.fromkeys(ways, 0.0)

    def cpu_time() -> float:
        return time.process_time() + sum(serving.cpu_times()[:2])

    for ask in [*ways.values()] * WARMING:
        ask()
    for name, ask in [*ways.items()] * (calls // IN_A_ROW):
        before = cpu_time()
        for _ in range(IN_A_ROW):
            began = time.perf_counter()
            ask()
            seconds[name].append(time.perf_counter() - began)
        cpu[name] += cpu_time() - before
    for name, times in seconds.items():
        median, own = (1000 * statistics.median(each) for each in (times, seconds["Python"]))
        used = 1000 * cpu[name] / len(times)
        print(f"| {name} | {median:.2f} | {median - own:+.2f} | {used:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", type=Path, help="by default, the sample")
    parser.add_argument("--calls", type=int, default=300)
    options = parser.parse_args()
    index, text = open_index(options.index).folder, EXAMPLE_DRAFT.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), index=index, device="cpu")
        try:
            server.wait_until_ready()
            for wanted, answers in (("Everything", []), ("Topics", [Answer.TOPICS])):
                print(f"\n| {wanted} | Median ms | More than Python | CPU ms |\n|---|--:|--:|--:|")
                measure(ways_to_ask(server, index, text, answers), server, options.calls)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
