"""What both inference methods share: inputs, initialization, `fit` and its result."""
