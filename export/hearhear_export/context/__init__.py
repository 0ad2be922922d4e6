"""The shipped recipe: one model that links, labels and scores utterances in their context."""
