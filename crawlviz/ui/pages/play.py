"""The main page: the player, and the settings beside it."""

import streamlit as st

from crawlviz.ui.player.component import show_player
from crawlviz.ui.sidebar import show_sidebar
from crawlviz.ui.widgets import progress_in
from crawlviz.ui.workspace import current_workspace


def show_play() -> None:
    workspace = current_workspace()
    with st.container(key="stage"):
        with progress_in(st.container(key="progress").empty()) as progress:
            run = workspace.run(progress)
        show_player(workspace, run)
    show_sidebar(workspace)
