"""The torch models behind their own batchers, and inputs for them from the sample collection."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import Mock

import numpy as np

from drafts import begun, documents_in
from sidelight.assistant.api import Answer, SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.assistant.survey import CANDIDATES
from sidelight.index.folder import Index
from sidelight.passages.api import PassagesRequest
from sidelight.passages.methods import reranker
from sidelight.passages.methods.bm25 import DEPTH
from sidelight.passages.search import DefaultRanker
from sidelight.scorer.scorer import NetworkScorer

VARIANT = "pacrr-occurrence"


@cache
def models(folder: Path, device: str) -> dict:
    index = Index(folder)
    return {
        "scorer": NetworkScorer(index, device),
        "default passages": DefaultRanker(index, index, device),
        VARIANT: reranker.load(VARIANT, index, index, device),
    }


def inputs_of(folder: Path) -> dict[str, list]:
    """What each batcher is handed when every article in turn is the draft."""
    own = models.__wrapped__(folder, "cpu")
    for model in own.values():
        model.batcher = Mock(wraps=model.batcher, budget=model.batcher.budget)
    assistant = open_assistant(folder, "cpu")
    assistant = replace(assistant, stages=replace(assistant.stages, scorer=own["scorer"]))
    for document in documents_in(""):
        for words in (40, 150):
            text = begun([document], words)[0]
            assistant.suggest(SuggestRequest(text, source=document.id, answers=[Answer.TOPICS]))
        for headings in {paragraph.headings: None for paragraph in document.paragraphs}:
            request = PassagesRequest.for_path([document.title, *headings], 10)
            for name in ("default passages", VARIANT):
                list(own[name].rank(request))
    return {
        name: [each for call in model.batcher.call_args_list for each in call.args]
        for name, model in own.items()
    }


def full_sized(name: str, each: object) -> object:
    """The sample has few candidates, so they are repeated up to the number in a large index."""
    if name == "scorer":
        return np.asfortranarray(np.resize(each, (CANDIDATES, each.shape[1])))
    if name == VARIANT:
        return replace(each, passages=np.resize(each.passages, (DEPTH, each.passages.shape[1])))
    return each


def scores(batcher: object, inputs: list) -> list[np.ndarray]:
    starts = range(0, len(inputs), batcher.budget)
    outputs = (each for at in starts for each in batcher(*inputs[at : at + batcher.budget]))
    return [getattr(each, "weights", each) for each in outputs]


def timed(batcher: object, inputs: list, size: int, callers: int, seconds: float) -> tuple:
    """Inputs a second, and each call's seconds. A call returns with its results on the host."""

    def call_for(seconds: float, first: int) -> list[float]:
        source, taken = cycle(inputs[first:] + inputs[:first]), []
        end = time.perf_counter() + seconds
        while len(taken) < 2 or time.perf_counter() < end:
            batch, began = list(islice(source, size)), time.perf_counter()
            batcher(*batch)
            taken.append(time.perf_counter() - began)
        return taken

    with ThreadPoolExecutor(callers) as pool:
        for length in (seconds / 4, seconds):  # the first is to warm up
            began = time.perf_counter()
            calls = np.concatenate(list(pool.map(call_for, [length] * callers, range(callers))))
        return size * len(calls) / (time.perf_counter() - began), calls
