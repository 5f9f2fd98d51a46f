"""The book's real data, as DataFrames. Each comes from an installed package, never the network."""

from .places import airports, eurodist, great_circle_distances, us_cities
from .samples import bfi, digits, iris, nci60, usarrests, wine

__all__ = [
    "airports",
    "bfi",
    "digits",
    "eurodist",
    "great_circle_distances",
    "iris",
    "nci60",
    "us_cities",
    "usarrests",
    "wine",
]
