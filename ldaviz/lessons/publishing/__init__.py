"""Publish a lesson as one HTML file, whose frames the app's screens render in advance."""
