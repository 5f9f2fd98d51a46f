"""What turns one definition into widgets, precomputed frames or a still."""
