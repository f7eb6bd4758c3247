"""The same drafts through each interface and each stage, one at a time."""

import gc
import json
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from prometheus_client import REGISTRY
from threadpoolctl import threadpool_limits

from drafts import draft_for
from measured import SIDELIGHT, measure
from processes import HOST, STAGES, Server
from sidelight.assistant.assistant import Assistant
from sidelight.assistant.local import open_assistant
from sidelight.client import Client, SuggestRequest
from sidelight.documents.model import Document
from tables import heading, row

DRAFTS = {150: 30, 2000: 10}  # words, and how many drafts


def typed(client: Client, name: str, text: str, words: list[str]) -> tuple[float, list[float]]:
    """Seconds to the first result, and from each word to its result, in the draft's middle."""
    began, seconds = time.perf_counter(), []
    editor = client.edit(name, text)
    editor.focus(text.find("\n\n", len(text) // 2) % len(text))
    editor.wait(timeout=120)
    opening = time.perf_counter() - began
    for word in words:
        time.sleep(0.1)
        began = time.perf_counter()
        editor.patch(editor.cursor, 0, f" {word}")
        editor.wait(lambda shown: shown.about.topics_revision == editor.revision)
        seconds.append(time.perf_counter() - began)
    editor.close()
    return opening, seconds


def in_turn(calls: dict[str, Callable[[str], list]], texts: list[str]) -> dict[str, list[float]]:
    """Each call's milliseconds. All take each place in the order, since the first fills caches."""
    names, taken = list(calls), defaultdict(list)
    for text in texts:
        first, *others = (call(text) for call in calls.values())
        if any(topics != first for topics in others):
            raise SystemExit("The interfaces give different topics")
    for turn in range(len(names)):
        for text in texts:
            for name in names[turn:] + names[:turn]:
                began = time.perf_counter()
                calls[name](text)
                taken[name].append(1000 * (time.perf_counter() - began))
    return taken


def by_stage(assistant: Assistant, texts: list[str]) -> list[float]:
    """Mean milliseconds in each stage, and outside them, by the product's own metric."""

    def so_far(stage: str) -> float:
        samples = (sample for metric in REGISTRY.collect() for sample in metric.samples)
        sums = (each for each in samples if each.name == "sidelight_stage_seconds_sum")
        return sum(each.value for each in sums if each.labels["stage"] == stage)

    timed, before = replace(assistant, stages=assistant.stages.timed()), list(map(so_far, STAGES))
    began = time.perf_counter()
    for text in texts:
        timed.suggest(SuggestRequest(text))
    whole = time.perf_counter() - began
    inside = [so_far(stage) - earlier for stage, earlier in zip(STAGES, before, strict=True)]
    return [1000 * seconds / len(texts) for seconds in (*inside, whole - sum(inside))]


def compare(name: str, index: Path, documents: list[Document], scratch: Path) -> dict[int, tuple]:
    """For each length of draft, Python's milliseconds, and the median of what gRPC adds."""
    assistant, rows, added = open_assistant(index, "cpu"), {}, {}
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))  # as in a server, like the next line
        gc.freeze()
        server = Server(scratch / name, index=index, drafts=scratch / "drafts")
        stack.callback(server.stop)
        client = stack.enter_context(Client(server.wait_until_ready().address))
        web = stack.enter_context(closing(HTTPConnection(HOST, server.http_port)))

        def over_http(text: str) -> list:
            web.request("POST", "/v1/suggest", json.dumps({"text": text}).encode())
            return [topic["entity"] for topic in json.load(web.getresponse())["topics"]]

        def through(target: Assistant | Client) -> Callable[[str], list]:
            return lambda text: [t.entity for t in target.suggest(SuggestRequest(text)).topics]

        calls = {"Python": through(assistant), "gRPC": through(client), "HTTP": over_http}
        for words, count in DRAFTS.items():
            texts = [draft_for(number, documents, words)[0] for number in range(count)]
            web.close()  # the server drops an idle connection
            taken = in_turn(calls, texts)
            more = {
                way: median(a - b for a, b in zip(taken[way], taken["Python"], strict=True))
                for way in ("gRPC", "HTTP")
            }
            prose = draft_for(count, documents, 150)[1].split()[:10]
            streams = [typed(client, f"{words}-{n}", t, prose) for n, t in enumerate(texts[:5])]
            (scratch / "draft.md").write_text(texts[0], encoding="utf-8")
            command = [*SIDELIGHT, "suggest", scratch / "draft.md", "--index", index]
            added[words] = median(taken["Python"]), more["gRPC"]
            rows[f"{words:,} words"] = (
                by_stage(assistant, texts),
                [
                    f"{median(taken['Python']):.1f}",
                    *(f"{ms:+.2f}" for ms in more.values()),
                    f"{1000 * median(opening for opening, _ in streams):.1f}",
                    f"{1000 * median(s for _, seconds in streams for s in seconds):.1f}",
                    f"{1000 * median(measure(*command).seconds for _ in range(3)):,.0f}",
                ],
            )
    ways = "Python", "gRPC adds", "HTTP adds", "Stream: first result", "a word", "CLI, to its exit"
    heading(f"{name}: median ms", *ways)
    for label, (_, cells) in rows.items():
        row(label, *cells)
    heading(f"{name}: mean ms", *STAGES, "the assistant")
    for label, (stages, _) in rows.items():
        row(label, *(f"{ms:.2f}" for ms in stages))
    return added
