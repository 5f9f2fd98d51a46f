"""From a table to statements about its signal and its noise."""
