"""Plotly figures, for exploring by zoom, hover and rotation.

They are built as plain dictionaries: validating a `plotly.graph_objects.Figure` takes several
times longer than building it, on every frame of a drag.
"""
