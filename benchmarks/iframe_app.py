"""The usual way to animate pyvis in Streamlit: rebuild its HTML at each step and show it in an iframe.

Like the player it has fixed positions and no physics. It has no panels to draw.
"""

import re
import sys
from pathlib import Path

import streamlit as st
from pyvis.network import Network

from crawlviz.formats import read_file
from crawlviz.graph.layout import DiscoveryTree, lay_out

if "step" not in st.session_state:
    graph = read_file(Path(sys.argv[1])).graph
    tree, positions = DiscoveryTree.of(graph.pages, graph.start), lay_out(graph.pages, graph.start)
    links = graph.pages if st.query_params["links"] == "all" else tree.children
    st.session_state.update(step=0, tree=tree, positions=positions, links=links)
st.session_state.step += st.button("Next step")
step, tree = st.session_state.step, st.session_state.tree

network = Network(directed=True, cdn_resources="in_line")
network.toggle_physics(False)
network.options.edges.smooth.enabled = False
for i, page in enumerate(tree.outline):
    x, y = st.session_state.positions[page]
    network.add_node(page, x=x, y=y, color="blue" if i < step else "grey")
for page in tree.outline:
    for target in st.session_state.links[page]:
        network.add_edge(page, target)
html = re.sub(r"<(link|script)\s[^>]*https://cdn[^>]*>(</script>)?", "", network.generate_html())
drawn = "<script>requestAnimationFrame(() => parent.postMessage('drawn', '*'))</script>"
st.iframe(html + drawn, height=620)
