import streamlit as st

from crawlviz.dashboard.widgets import bound
from crawlviz.dashboard.workspace import Workspace


def test_a_value_that_the_browser_sends_late_undoes_nothing():
    """Outside a server, Streamlit's session state is a plain store, so the late calls can be made by hand."""
    workspace = st.session_state.workspace = Workspace()

    def order_widget():
        return bound("order", workspace.project.settings.order, lambda p, order: p.with_settings(order=order))

    old = order_widget()
    workspace.change(lambda project: project.with_settings(order="dfs"))
    old["on_change"]()  # Before the widget is drawn again...
    new = order_widget()
    old["on_change"]()  # ...and after.
    assert workspace.project.settings.order == "dfs"

    for order in ("sorted", "dfs"):  # A real change, and one back, with no redraw between them.
        st.session_state[new["key"]] = order
        new["on_change"]()
        assert workspace.project.settings.order == order
    st.session_state.clear()
