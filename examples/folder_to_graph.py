"""Reads a folder of files into one knowledge base, and writes that as a graph for Gephi or Cytoscape.

    python examples/folder_to_graph.py examples/files facts.graphml

Run again, it extracts only the files that are new or changed.
"""

import sys
from pathlib import Path

import networkx

from factwalk.api import Factwalk, Failure, to_graph

folder, output = map(Path, sys.argv[1:])

with Factwalk(output.with_suffix(".db")) as factwalk:
    for outcome in factwalk.stream(folder):
        if isinstance(outcome, Failure):
            print(outcome.error.detail, file=sys.stderr)
    graph = to_graph(factwalk.relations())

networkx.write_graphml(graph, output)
for node, degree in sorted(graph.degree, key=lambda pair: -pair[1])[:5]:
    print(f"{graph.nodes[node]['name']}: {degree} facts")
