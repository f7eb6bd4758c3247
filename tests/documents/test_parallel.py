import os
import subprocess
import sys

import pytest

from sidelight.documents import parallel
from sidelight.documents.parallel import WorkerDiedError, Workers, in_processes

UNGUARDED_SCRIPT = """
from sidelight.documents.parallel import Workers
print("once")
with Workers() as workers:
    print(workers.start(abs, -2, is_trusted=False).result())
"""


def test_results_come_in_order_and_few_items_are_taken_ahead(monkeypatch):
    monkeypatch.setattr(parallel, "WORTH_A_POOL", -1)
    taken = []
    items = (taken.append(n) or -n for n in range(200))
    for number, result in enumerate(in_processes(abs, items)):
        assert result == number and len(taken) <= number + parallel.AHEAD + 1
    assert len(taken) == 200


def test_a_worker_outlives_an_error_and_is_replaced_after_a_crash():
    with Workers() as workers:
        with pytest.raises(ValueError, match="moth"):
            workers.start(int, "moth", is_trusted=False).result()
        with pytest.raises(WorkerDiedError):
            workers.start(os._exit, 1, is_trusted=False).result()
        assert workers.start(abs, -1, is_trusted=False).result() == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_task_that_is_not_trusted_cannot_take_all_memory():
    with Workers() as workers, pytest.raises(MemoryError):
        workers.start(bytes, 4_000_000_000, is_trusted=False).result()


def test_workers_do_not_run_the_callers_script_again(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"once\n2\n"
