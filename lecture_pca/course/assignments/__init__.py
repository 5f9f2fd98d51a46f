"""The checks, one module for each assignment: `01-least-squares` is in `a01_least_squares`."""
