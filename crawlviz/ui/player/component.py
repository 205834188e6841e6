"""The player as a Streamlit component, and the requests that come back from it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.ui.player.assets import as_json, bundle
from crawlviz.ui.player.replay import replay_data
from crawlviz.ui.player.scene import scene_data
from crawlviz.ui.workspace import Workspace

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


def show_player(workspace: Workspace, run: Run) -> None:
    def handle_requests() -> None:
        requests = st.session_state.player.get("requests") or []
        for request in requests:
            if request["id"] not in workspace.handled_requests:
                _handle(workspace, request)
        workspace.handled_requests = {request["id"] for request in requests}

    data = {
        "project": workspace.project.identity,
        "scene": as_json(scene_data(run.graph)),
        "replay": as_json(replay_data(run)),
        "handled": sorted(workspace.handled_requests),
    }
    st.components.v2.component("crawlviz_code", js=f"{bundle()}\n{_CODE_JS}")(key="player_code")
    player = st.components.v2.component("crawlviz_player", js=_PLAYER_JS)
    player(key="player", data=data, on_requests_change=handle_requests)


def _handle(workspace: Workspace, request: Mapping[str, Any]) -> None:
    if request["action"] == "drive":
        workspace.change(lambda project: project.with_settings(method=request["method"]))
