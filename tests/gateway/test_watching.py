"""`serve --watch`"""

import pytest

from editing import until
from processes import Server
from sidelight.builder.build import build
from sidelight.client import Client, LookupRequest

FAILING = 'sidelight_index_failing{step="update"}'


def test_the_index_follows_its_sources_and_outlasts_their_absence(write_notes, tmp_path):
    notes = write_notes({f"note{n}.md": f"Moths fly by night {n}." for n in range(9)})
    build([notes], folder := tmp_path / "index")
    write_notes({"Aphid.md": "It was written while no server ran."})
    server = Server(tmp_path, index=folder, watch="true")
    try:
        with Client(server.wait_until_ready().address) as client:

            def knows(name):
                return client.lookup(LookupRequest([name])).entities

            until(lambda: knows("Aphid"))
            (notes / "Aphid.md").unlink()
            write_notes({"new/Beetle.md": "It is in a new folder."})
            until(lambda: knows("Beetle") and not knows("Aphid"))
            write_notes({".gitignore": "note0.md"})
            until(lambda: knows("note1") and not knows("note0"))

            away = notes.rename(tmp_path / "away")
            until(lambda: server.metric(FAILING))
            assert "the index was not updated" in server.output() and knows("Beetle")
            (away / "Cicada.md").write_text("It was written elsewhere.")
            away.rename(notes)
            until(lambda: knows("Cicada") and not server.metric(FAILING))
    finally:
        assert server.stop() == 0


@pytest.mark.parametrize(
    ("arguments", "advice"), [([], "needs --index"), (["worker", "--index", "x"], "no ROLE")]
)
def test_watch_is_refused_for_the_sample_and_for_a_role(sidelight, arguments, advice):
    assert advice in sidelight("serve", "--watch", *arguments).failure
