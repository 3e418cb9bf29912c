"""The sources of the starter knowledge, one module each, and the graph they are added to.

The tables in `data/` are model-written. A name in them is `English; alias; alias | 中文; 别名`.
"""
