"""The child process of `serve --watch`: updates an index, and prints its Outcome as JSON."""

import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sidelight.builder.build import silent, update
from sidelight.errors import SidelightError
from sidelight.runtime.logs import log_fault, start_logging


@dataclass(frozen=True)
class Outcome:
    refusal: str = ""
    dropped: list[str] = field(default_factory=list)  # files that can no longer be read
    stale: list[str] = field(default_factory=list)  # trained methods that no longer fit


def outcome_of_update(folder: Path) -> Outcome:
    try:
        built = update(folder, silent)
    except SidelightError as error:
        return Outcome(str(error))
    except Exception as error:
        return Outcome(log_fault(error))
    return Outcome("", built.reading.dropped, built.stale)


if __name__ == "__main__":
    start_logging("update", "warning")
    print(json.dumps(asdict(outcome_of_update(Path(sys.argv[1])))))
