"""The review: `evidence` is what was measured, `findings` judges it, and `words` tells it."""
