"""The explorers themselves, one to a module."""
