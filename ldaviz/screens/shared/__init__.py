"""Corpus sampling, panels, view parameters and controls that several screens use."""

CONCEPTS_GROUP, INFERENCE_GROUP = "Concepts", "Inference"  # menus of the navigation
FULL_WIDTH = 1010  # of a layout, in figure pixels
