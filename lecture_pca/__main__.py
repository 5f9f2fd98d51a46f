"""`python -m lecture_pca` is the `lecture-pca` command."""

from .cli import main

raise SystemExit(main())
