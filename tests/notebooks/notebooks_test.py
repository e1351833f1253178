"""Runs each notebook with the `brokersim` on the PATH, and leaves a copy with plots in build/notebooks."""
import unittest
from pathlib import Path

import nbclient
import nbformat

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


class Notebooks(unittest.TestCase):
    def setUp(self):
        self.assertTrue(NOTEBOOKS)

    def test_they_are_saved_without_outputs(self):
        for path in NOTEBOOKS:
            notebook = nbformat.read(path, as_version=4)
            nbformat.validate(notebook)
            was_run = outputs(notebook) or any(cell.get("execution_count") for cell in notebook.cells)
            self.assertFalse(was_run, f"clear all outputs of {path.name}, and save it")

    def test_they_run_and_plot(self):
        copies = ROOT / "build/notebooks"
        copies.mkdir(parents=True, exist_ok=True)
        for path in NOTEBOOKS:
            with self.subTest(path.name):
                notebook = nbformat.read(path, as_version=4)
                nbclient.execute(notebook, cwd=path.parent, timeout=600)
                nbformat.write(notebook, copies / path.name)
                self.assertTrue(any("image/png" in each.get("data", {}) for each in outputs(notebook)))
                warnings = [each.text for each in outputs(notebook) if each.get("name") == "stderr"]
                self.assertEqual(warnings, [])


if __name__ == "__main__":
    unittest.main()
