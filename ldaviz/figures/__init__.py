"""Figures: functions from arrays to SVG, HTML or Plotly markup, independent of any page."""
