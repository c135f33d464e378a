"""The shape of the page's source."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import firmware.web

PAGE = Path(firmware.web.__file__).with_name("page")
IMPORT = re.compile(r"""\b(?:from |import |import\()["`]([^"`]+\.js)["`]""")


def imports(folder):
    """Static and dynamic alike."""
    return {
        module: {(module.parent / name).resolve() for name in IMPORT.findall(module.read_text("utf-8"))}
        for module in folder.resolve().rglob("*.js")
    }


def test_no_module_imports_itself_by_way_of_others():
    graph = imports(PAGE)
    assert set().union(*graph.values()) <= set(graph)
    TopologicalSorter(graph).prepare()


def test_a_circle_through_a_dynamic_import_is_found(tmp_path):
    (tmp_path / "a.js").write_text('import { b } from "./b.js";')
    (tmp_path / "b.js").write_text('const load = () => import("./a.js");')
    with pytest.raises(CycleError):
        TopologicalSorter(imports(tmp_path)).prepare()
