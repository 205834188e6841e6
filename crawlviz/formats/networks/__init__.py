"""The formats of network tools: GraphML, GEXF, GML, DOT and Pajek.

In all of them links keep the file's order, repeats and self-links stay, and an undirected edge is two
links. A file may give at most `limits.MAX_LINKS`. Each module states its own further limits.
"""
