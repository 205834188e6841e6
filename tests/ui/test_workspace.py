from crawlviz.graph.edits import add_link
from crawlviz.graph.generate import generate
from crawlviz.ui import history
from crawlviz.ui.project import Project
from crawlviz.ui.workspace import Upload, Workspace


def test_a_changed_setting_neither_reads_the_file_nor_lays_it_out_again():
    workspace = Workspace()
    upload = Upload("links.csv", b"source,target\na,b\n")
    workspace.open_upload(upload)
    first = workspace.run()
    upload.data = b""  # Reading this would be refused.
    workspace.change(lambda project: project.with_settings(order="dfs"))
    second = workspace.run()
    assert (workspace.error, second.settings.order) == ("", "dfs")
    assert second.graph.positions is first.graph.positions
    assert workspace.run() is second


def test_an_edit_moves_no_bit():
    project = Project.open(generate("tree", 10))
    grown = project.with_graph(generate("tree", 50))
    assert grown.settings == project.settings


def test_a_change_that_cannot_run_is_taken_back():
    workspace = Workspace()
    workspace.apply(Project.open(generate("tree", 5_001)))
    workspace.change(lambda project: project.with_settings(method="list"))
    assert workspace.run().settings.method == "set"
    assert "can't drive" in workspace.error


def test_a_first_project_that_cannot_run_gives_way_to_the_opening_sample():
    workspace = Workspace()
    workspace.history = history.History(Project.open(generate("tree", 5_001)).with_settings(method="list"))
    assert workspace.run().graph.title == "Corner shop"
    assert "can't drive" in workspace.error


def test_history_is_bounded_by_count_and_by_size(monkeypatch):
    project = Project.open(generate("ring", 10))
    kept = history.History(project)
    for _ in range(history.MAX_UNDOS + 5):
        kept.record(project.with_graph(add_link(project.graph, "/1", "/2")))
    assert len(kept.past) == history.MAX_UNDOS
    monkeypatch.setattr(history, "_MAX_PAGES_KEPT", 35)
    kept.record(project)
    assert len(kept.past) == 3
