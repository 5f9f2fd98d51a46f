"""From a file as someone saved it to a table of numbers that can be analysed."""
