"""The player as a Streamlit component, and the requests that come back from it."""

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.dashboard.requests import Inbox
from crawlviz.dashboard.sharing import share_token
from crawlviz.dashboard.workspace import Workspace
from crawlviz.lessons import tell
from crawlviz.player.assets import as_json, bundle
from crawlviz.player.probe import probe_data, search_data
from crawlviz.player.replay import replay_data
from crawlviz.player.scene import scene_data

# Streamlit resends a component's code whenever its data changes. So the code travels in a component
# with no data, and the data in one with almost no code. Either may arrive first.
_CODE_JS = """
export default () => {
  const code = (globalThis.crawlvizCode ??= Promise.withResolvers());
  code.resolve((code.loading ??= loadModule("mount.js")));
};
"""
_PLAYER_JS = """
export default (component) => {
  const code = (globalThis.crawlvizCode ??= Promise.withResolvers());
  code.promise.then(({ mount }) => mount(component));
};
"""


def receive_requests(workspace: Workspace) -> list[str]:
    """Carry out what the player has asked for, and return the ids to acknowledge."""
    inbox: Inbox = st.session_state.setdefault("inbox", Inbox())
    return inbox.receive(workspace, st.session_state.get("player", {}).get("requests") or [])


def show_player(workspace: Workspace, run: Run, handled: list[str]) -> None:
    project, remember = workspace.project, workspace.remember
    lesson, url, text = project.lesson, workspace.tested_url, workspace.searched_text
    data = {
        "project": project.identity,
        "scene": remember("scene", run.graph, lambda: as_json(scene_data(run.graph))),
        "replay": remember("replay", run, lambda: as_json(replay_data(run))),
        "lesson": lesson and remember("lesson", (lesson, run), lambda: tell(lesson, run)),
        "probe": url and remember("probe", (run, url), lambda: probe_data(run, url)),
        "search": text is not None and remember("search", (run, text), lambda: search_data(run, text)),
        "share": remember("share", project, lambda: share_token(project)),
        "notice": workspace.notice,
        "canUndo": bool(workspace.history.past),
        "canRedo": bool(workspace.history.future),
        "handled": handled,
    }
    st.components.v2.component("crawlviz_code", js=f"{bundle()}\n{_CODE_JS}")(key="player_code")
    player = st.components.v2.component("crawlviz_player", js=_PLAYER_JS)
    player(key="player", data=data, on_requests_change=lambda: None)
