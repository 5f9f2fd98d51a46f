"""The limit laws of random matrix theory."""
