"""Count components with another package. `rank_accuracy` runs this in that package's environment.

Reads the name of an .npz file of tables from each line of input, and answers with their counts.
"""

import json
import sys

import numpy as np


def horns(table: np.ndarray) -> int:
    from horns import parallel_analysis

    return parallel_analysis(table, simulations=99, randomisation_method="shuffle")


def screenot(table: np.ndarray) -> int:
    from screenot import adaptiveHardThresholding

    # It needs a bound on the rank. This one is above every true rank that it accepts.
    side = min(table.shape)
    bound = min(max(side // 4, 6), side // 2 - 1)
    return adaptiveHardThresholding(table - table.mean(axis=0), bound)[2]


def optht(table: np.ndarray) -> int:
    from optht import optht

    singular_values = np.linalg.svd(table - table.mean(axis=0), compute_uv=False)
    try:
        return optht(table, singular_values)
    except ValueError:  # its way of saying that nothing passes the threshold
        return 0


def main() -> None:
    rule = {"horns": horns, "screenot": screenot, "optht": optht}[sys.argv[1]]
    for line in sys.stdin:
        with np.load(line.strip()) as tables:
            print(json.dumps([int(rule(table)) for table in tables.values()]), flush=True)


if __name__ == "__main__":
    main()
