"""Principal component analysis and classical multidimensional scaling."""
