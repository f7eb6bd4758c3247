"""A part is a dataclass of arrays, numbers and other such dataclasses. It is stored as arrays."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np

from sidelight.index.types import Array

Part = TypeVar("Part")
WORTH_A_FILE = 1 << 26  # bytes


def flatten(part: Any, prefix: str = "") -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for field in fields(part):
        value, name = getattr(part, field.name), prefix + field.name
        arrays |= flatten(value, name + ".") if is_dataclass(value) else {name: np.asarray(value)}
    return arrays


def assemble(shape: type[Part], arrays: Mapping[str, Array], prefix: str = "") -> Part:
    values: dict[str, Any] = {}
    for name, hint in get_type_hints(shape).items():
        if is_dataclass(hint):
            values[name] = assemble(cast(type, hint), arrays, f"{prefix}{name}.")
        else:
            array = arrays[prefix + name]
            values[name] = hint(array.item()) if hint in (int, float, bool, str) else array
    return shape(**values)


def set_aside(part: Part, folder: Path) -> Part:
    """The same part over nameless files, so that it takes no memory until it is read."""
    arrays = flatten(part)
    for name, array in arrays.items():
        if array.nbytes >= WORTH_A_FILE:
            with TemporaryFile(dir=folder) as file:
                array.tofile(file)
                arrays[name] = np.asarray(np.memmap(file, array.dtype, "c", shape=array.shape))
    return assemble(type(part), arrays)
