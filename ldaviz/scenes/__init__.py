"""The scene, its parameters, its link and the presets."""
