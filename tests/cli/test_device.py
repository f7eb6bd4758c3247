import pytest
import torch

from sidelight.builder.sample import EXAMPLE_DRAFT


@pytest.mark.parametrize(
    "command",
    [
        ["suggest", EXAMPLE_DRAFT],
        ["predict", "topics", "tasks.jsonl"],
        ["train", "youtube"],
        ["evaluate"],
        ["serve"],
        ["serve", "scorer"],
        ["serve", "linker"],
    ],
)
def test_asking_for_cuda_without_it_is_refused_before_any_work(
    sidelight, monkeypatch, tmp_path, command
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    outcome = sidelight(*command, "--index", tmp_path / "none", "--device", "cuda")
    assert outcome.failure.startswith("sidelight: --device cuda: torch finds no CUDA device")


def test_by_default_suggest_does_not_start_cuda(sidelight, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: pytest.fail("it looked for a GPU"))
    assert "Milkweed" in sidelight("suggest", EXAMPLE_DRAFT).out
