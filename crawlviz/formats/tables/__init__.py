"""Tables with a link in each row.

`rows` splits text into cells, `layout` finds the header and the two columns, and `links` makes the
graph. The last two see only rows of cells, so they serve any kind of table.
"""
