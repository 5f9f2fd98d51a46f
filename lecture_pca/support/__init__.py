"""Input checks, types and display, shared by every layer."""
