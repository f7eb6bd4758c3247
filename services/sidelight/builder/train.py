"""Training: adds methods to an index, or fits the default rankers to it, as a new version."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from sidelight.builder.build import silent
from sidelight.builder.derive import Progress
from sidelight.builder.training.examples import Ground
from sidelight.builder.training.guides import guide_tasks
from sidelight.builder.training.pacrr import PacrrTrainer
from sidelight.builder.training.passages import begin_draft, draft_tasks, sections_of
from sidelight.builder.training.rankers import PLANS, Trainer
from sidelight.builder.training.training_set import training_set
from sidelight.errors import BadInputError
from sidelight.index.folder import Index
from sidelight.index.methods import DEFAULT, METHODS, TOPIC_METHODS, find_method, part_of
from sidelight.index.topic_models import LABELS, TrainingSet
from sidelight.index.types import Array, Ints
from sidelight.index.weights import shipped_weights
from sidelight.index.writer import writing
from sidelight.passages.shelf import open_shelf
from sidelight.runtime.networks import choose_device

UNTRAINED = "bm25"  # a build already holds all that it needs
MOST_EXAMPLES, MOST_OUTLINES, MOST_DRAFTS = 40_000, 1000, 1500

Parts = dict[str, Mapping[str, Array]]


def train(
    folder: Path,
    names: Sequence[str],
    seed: int = 0,
    device: str = "auto",
    changes: Mapping[str, str] | None = None,
    leave_out: Sequence[str] = (),
    progress: Progress = silent,
) -> dict[str, float]:
    """Publishes each method as it is done, and returns the seconds that each took.

    `changes` are settings. `leave_out` are titles from which passage rankers must learn nothing.
    """
    settings = _settings(names, changes or {})
    choose_device(device)
    Index(folder)  # so that a missing index is refused, and not begun
    seconds = {}
    with writing(folder) as writer, tempfile.TemporaryDirectory() as scratch:
        index = Index(folder)
        training = _Training(index, Path(scratch), seed, device, set(leave_out), progress)
        for name in settings:
            progress(f"Training {name}")
            began = time.monotonic()
            parts = training.run(name, settings[name])
            seconds[name] = round(time.monotonic() - began, 1)
            values = asdict(settings[name]) if settings[name] else {}
            record = {
                "method": name,
                "settings": values,
                "seed": seed,
                "leave_out": list(leave_out),
                "seconds": seconds[name],
            }
            entries = {part: writer.add(part, arrays, **record) for part, arrays in parts.items()}
            kept = {
                n: p
                for n, p in index.manifest.parts.items()
                if name != DEFAULT or not n.startswith("weights.")
            }
            index = writer.publish(msgspec.structs.replace(index.manifest, parts=kept | entries))
    return seconds


def _settings(names: Sequence[str], changes: Mapping[str, str]) -> dict[str, Any]:
    """Each method's settings. A change applies to those of the methods that have it."""
    settings: dict[str, Any] = {}
    known: set[str] = set()
    for name in names:
        settings[name] = None
        if name not in (DEFAULT, UNTRAINED):
            method = find_method(name)
            shape = method.code().Settings
            own = {field.name for field in fields(shape)} - set(method.variant)
            known |= own
            values = {key: changes[key] for key in own & set(changes)} | method.variant
            try:
                settings[name] = msgspec.convert(values, shape, strict=False)
            except msgspec.ValidationError as error:
                raise BadInputError(f"--set: {error}") from None
    if unknown := set(changes) - known:
        raise BadInputError(
            f"--set: no setting {min(unknown)!r}; there are: {', '.join(sorted(known)) or 'none'}"
        )
    return settings


class _Training:
    """What several methods share is made once."""

    def __init__(
        self,
        index: Index,
        scratch: Path,
        seed: int,
        device: str,
        leave_out: set[str],
        progress: Progress,
    ) -> None:
        self._index, self._scratch, self._seed = index, scratch, seed
        self._device, self._progress, self._ground = device, progress, Ground(index)
        store = self._ground.store
        self._without = {n for n in range(len(store)) if store.header(n).title in leave_out}
        self._pacrr = PacrrTrainer(index, self._without, scratch, seed)

    @cached_property
    def _training_set(self) -> tuple[TrainingSet, Ints]:
        return training_set(self._ground)

    def run(self, name: str, settings: Any) -> Parts:
        if name == UNTRAINED:
            return {}
        if name == DEFAULT:
            return self._default()
        if name not in TOPIC_METHODS:
            return {part_of(name): self._pacrr.train(settings, choose_device(self._device))}
        data, entities = self._training_set
        arrays = METHODS[name].code().train(data, settings, self._seed, self._device)
        return {part_of(name): {**arrays, LABELS: entities}}

    def _default(self) -> Parts:
        """Goes on from the shipped weights. Coverage and the lexicon stay as they are."""
        ground, random, shelf = self._ground, Random(self._seed), open_shelf(self._index)
        start = {name: shipped_weights(name) for name in PLANS}
        trainer = Trainer(random, choose_device(self._device), self._progress, start)
        trainer.fit_topic_rankers([(ground, MOST_EXAMPLES)])
        numbers = [number for number in range(len(ground.store)) if number not in self._without]
        documents = [
            ground.document(n) for n in random.sample(numbers, min(len(numbers), MOST_DRAFTS))
        ]
        outlined = [d for d in documents if d.title and len(sections_of(d)) > 1]
        tasks = trainer.outline_tasks(outlined[:MOST_OUTLINES], shelf.lexicon, self._scratch)
        for document in outlined:
            subject = begin_draft(document, ground, shelf, trainer.trust, random)
            tasks += draft_tasks(document, subject, ground, shelf, random)
            tasks += guide_tasks(subject, shelf, 1, random)
        trainer.fit_passages(tasks, shelf.lexicon)
        if not trainer.fitted:
            raise BadInputError(
                "the collection has neither links nor headings, so there is nothing to learn"
            )
        return {f"weights.{name}": weights for name, weights in trainer.fitted.items()}
