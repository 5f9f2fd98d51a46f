"""`lecture-pca start`: copy the course to a folder and open JupyterLab there."""

import argparse

from ..support.display import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        default="pca-course",
        metavar="DIR",
        help="where your copy goes (default: %(default)s); files already there are never changed",
    )
    parser.add_argument("--no-launch", action="store_true", help="copy, but do not open JupyterLab")


def run(args: argparse.Namespace) -> int:
    from ..course.workspace import WELCOME, copy_course

    workspace = copy_course(args.folder)
    print(f"The course is in {workspace.folder}")
    print(f"Added {counted(len(workspace.added), 'file')}.", flush=True)
    if workspace.kept:
        for name in workspace.added:
            print(f"  {name}")
        print(f"Left {counted(len(workspace.kept), 'existing file')} untouched.", flush=True)
    if args.no_launch:
        print(f"Open {WELCOME} there, or run this command again without --no-launch.")
        return 0

    from jupyterlab.labapp import main as jupyterlab

    # In a container the reader is often root, and Jupyter would ask for a flag we do not have.
    jupyterlab(
        argv=[
            f"--ServerApp.root_dir={workspace.folder}",
            f"--LabApp.default_url=/lab/tree/{WELCOME}",
            "--allow-root",
        ]
    )
    return 0
