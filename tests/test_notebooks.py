"""Every notebook runs from top to bottom, in an empty folder, and is stored without outputs."""

import asyncio
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
WIDGETS = "application/vnd.jupyter.widget-state+json"

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


class NudgingClient(NotebookClient):
    """Client and kernel can both fall idle in the middle of a notebook that has widgets, as if a
    socket had missed its wake-up. So a harmless request keeps the channel moving both ways."""

    async def async_execute_cell(self, *args, **kwargs):
        cell = asyncio.ensure_future(super().async_execute_cell(*args, **kwargs))
        while not (await asyncio.wait([cell], timeout=2))[0]:
            self.kc.kernel_info()
        return cell.result()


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
    NudgingClient(notebook, timeout=300).execute(cwd=tmp_path)
    shown = outputs(notebook)
    assert [output for output in shown if output["output_type"] == "error"] == []
    assert "Warning:" not in "".join(o["text"] for o in shown if o.get("name") == "stderr")
    assert any("image/png" in output.get("data", {}) for output in shown)
