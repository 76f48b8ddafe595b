"""What the workflow learns from a notebook without running it."""

import nbformat
import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.cli.workflow.notebooks import Notebook, project_notebooks

REPORT = 'from cipherwatt.api import Report\nreport = Report(bench, "mine")\n'


@pytest.fixture
def notebook(project):
    def write(source, name="mine", **metadata):
        path = project / "notebooks" / f"{name}.ipynb"
        path.parent.mkdir(exist_ok=True)
        cells = [nbformat.v4.new_code_cell(source)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
        return Notebook(path)

    return write


@pytest.mark.parametrize(
    ("cell", "reads"),
    [
        ("%matplotlib inline\n!ls", []),
        ('report.read("cells", "aead")', ["tidy/aead"]),
        ('report.published("table2", study="mist")', ["published/mist"]),
        (
            'Report(bench, "gateway")',
            [
                *("published/gateway", "tidy/gateway", "tidy/gateway@a7"),
                *("published/silicon", "tidy/silicon@a7"),
            ],
        ),
        ("model_errors(report)", ["published/silicon", "tidy/silicon"]),
        ("from cipherwatt.base import catalog", ["platforms", "published/*", "radios"]),
    ],
)
def test_it_reads_what_its_cells_name(notebook, cell, reads):
    assert notebook(REPORT + cell).reads == sorted([*reads, "tidy/mine"])


def test_a_computed_name_may_be_any_studys(notebook):
    assert {"tidy/gateway", "tidy/silicon"} < set(
        notebook(REPORT + 'report.read("cells", s)').reads
    )


def test_its_metadata_may_list_what_it_reads(notebook):
    listed = notebook(REPORT, cipherwatt={"reads": ["aead", "published/mist", "radios"]})
    assert listed.reads == ["published/mist", "radios", "tidy/aead"]


def test_a_bare_projects_notebooks_join_the_shipped_ones_and_win(notebook, project):
    notebook(REPORT)
    notebook(REPORT.replace("mine", "mist"), "mist")
    notebook("1 + 1", "Untitled")
    found = project_notebooks()
    own = [name for name, each in found.items() if each.path.is_relative_to(project)]
    assert (list(found)[:2], own) == (["gateway", "mist"], ["mist", "mine"])
    (project / "paper").mkdir()
    assert list(project_notebooks()) == own


def test_a_half_written_scratch_notebook_does_not_stop_the_build(notebook):
    notebook("def half(", "Untitled")
    notebook(REPORT.replace("mine", "mist") + "def half(", "mist-Copy1")
    assert not {"Untitled", "mist-Copy1"} & set(project_notebooks())


def test_a_file_that_is_no_notebook_is_named(project):
    (project / "mine.ipynb").write_text("[]")
    with pytest.raises(InputError, match=r"mine\.ipynb: not a notebook"):
        Notebook(project / "mine.ipynb")
