"""Every notebook runs from top to bottom, in an empty folder, and is stored without outputs."""

from pathlib import Path

import nbformat
import pytest
import zmq
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
WIDGETS = "application/vnd.jupyter.widget-state+json"

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


class Client(NotebookClient):
    """nbclient sends a widget's state on the socket where it awaits the cell's reply. ZeroMQ tells
    of a waiting message once, and a send can swallow that signal. Asking for events restores it."""

    def process_message(self, *args):
        try:
            return super().process_message(*args)
        finally:
            self.kc.shell_channel.socket.get(zmq.EVENTS)


def outputs(notebook):
    """Those of cells, and those of widgets, which keep their exceptions to themselves."""
    widgets = notebook.metadata.get("widgets", {}).get(WIDGETS, {}).get("state", {})
    owners = [*notebook.cells, *(widget["state"] for widget in widgets.values())]
    return [output for owner in owners for output in owner.get("outputs", [])]


@each_notebook
def test_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert outputs(notebook) == []


@each_notebook
def test_runs(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, as_version=4)
    Client(notebook, timeout=300).execute(cwd=tmp_path)
    shown = outputs(notebook)
    assert [output for output in shown if output["output_type"] == "error"] == []
    assert "Warning:" not in "".join(o["text"] for o in shown if o.get("name") == "stderr")
    assert any("image/png" in output.get("data", {}) for output in shown)
