"""The GPU against the CPU. `pytest tests/gpu` runs these where there is a CUDA device."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from drafts import begun, documents_in
from editing import assert_same
from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.builder.sample import EXAMPLE_DRAFT
from sidelight.builder.train import train
from sidelight.evaluation import runs
from sidelight.index.folder import Index
from sidelight.passages.api import PassagesRequest, Section

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")

TOPIC_NETWORKS = ["youtube", "youtube-idf", "xml-cnn", "xml-cnn-idf"]
METHODS = ["default", "pacrr-occurrence", *TOPIC_NETWORKS]
# The two devices draw different dropout masks from one seed.
SMALL = {"embedding": "32", "hidden": "32", "filters": "8", "dropout": "0"}


@pytest.fixture(scope="module")
def documents():
    return documents_in("")[::4]


@pytest.fixture(scope="module")
def trained(index, tmp_path_factory):
    def on(device):
        folder = shutil.copytree(index.folder, tmp_path_factory.mktemp(device) / "index")
        train(folder, METHODS, seed=3, device=device, changes=SMALL)
        return Index(folder)

    return {"cpu": on("cpu"), "cuda": on("cuda"), "again": on("cuda")}


def topics(assistant, documents):
    tasks = (runs.TextTask(d.id, begun([d], 60)[0], source=d.id) for d in documents)
    return [runs.topics(assistant, task) for task in tasks]


def passages(assistant, documents):
    tasks = (runs.PathTask(d.id, [d.title, *d.paragraphs[-1].headings]) for d in documents)
    return [[passage.id for passage in runs.passages(assistant, task)[:10]] for task in tasks]


def bytes_allocated():
    return torch.cuda.memory_stats().get("allocated_bytes.all.allocated", 0)


RANKINGS = [(topics, name) for name in ("default", *TOPIC_NETWORKS)]
RANKINGS += [(passages, "default"), (passages, "pacrr-occurrence")]


@pytest.mark.parametrize(("ranked", "method"), RANKINGS)
def test_the_gpu_ranks_as_the_cpu_does(trained, documents, ranked, method):
    on_gpu, on_cpu = (open_assistant(trained["cpu"], name, [method]) for name in ("cuda", "cpu"))
    expected, before = ranked(on_cpu, documents), bytes_allocated()
    assert ranked(on_gpu, documents) == expected and all(expected)
    assert bytes_allocated() > before


@pytest.mark.parametrize(("ranked", "method"), RANKINGS)
def test_what_the_gpu_trained_ranks_like_what_the_cpu_trained(trained, documents, ranked, method):
    """Rounding differs from the first step, so the weights are near and not the same."""
    ours, theirs = (
        ranked(open_assistant(trained[name], "cpu", [method]), documents)
        for name in ("cuda", "cpu")
    )
    shared = [len(set(a) & set(b)) / len(b) for a, b in zip(ours, theirs, strict=True)]
    print(f"{np.mean(shared):.3f} of the first ten are shared")
    assert np.mean(shared) > 0.9


def test_a_seed_repeats_training_on_the_gpu_and_every_network_is_trained_there(trained):
    on_cpu, first, second = (
        {name: part.checksums for name, part in index.manifest.parts.items() if part.settings}
        for index in trained.values()
    )
    assert first == second and {"weights.topics", "weights.mentions"} <= set(first)
    assert [name for name in first if first[name] == on_cpu[name]] == []


def test_drafts_that_share_batches_on_the_gpu_get_the_cpus_answers(index, suggest, documents):
    drafts = [begun([document], 150)[0] for document in documents] + ["# Zzyzx\n\n## Qux"]
    with ThreadPoolExecutor(16) as pool:
        together = list(
            pool.map(open_assistant(index, "cuda").suggest, map(SuggestRequest, drafts))
        )
    for response, draft in zip(together, drafts, strict=True):
        assert_same(response, suggest(draft))


@pytest.mark.parametrize("method", ["default", "pacrr-occurrence"])
@pytest.mark.filterwarnings("ignore:Synchronization debug mode")
def test_all_of_a_drafts_headings_wait_for_the_gpu_once(trained, method):
    nothing = np.empty(0, np.uint64)
    request = PassagesRequest.for_path(["Moon"], 3, method)
    request.sections.extend(Section([name], nothing) for name in ("Orbit", "Tides", "Craters"))
    stage = open_assistant(trained["cpu"], "cuda").stages.passages
    stage.find(request)
    torch.cuda.set_sync_debug_mode("warn")
    try:
        with pytest.warns(UserWarning, match="called a synchronizing CUDA operation") as waits:
            stage.find(request)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert len(waits) == 1


def test_suggest_gives_the_same_answer_on_either_device(sidelight):
    def shown(device):
        answer = json.loads(sidelight("suggest", EXAMPLE_DRAFT, "--json", "--device", device).out)
        quoted = [[p["id"] for p in section["passages"]] for section in answer["sections"]]
        return answer["mentions"], [topic["entity"] for topic in answer["topics"]], quoted

    assert shown("cuda") == shown("cpu") and all(shown("cpu"))
