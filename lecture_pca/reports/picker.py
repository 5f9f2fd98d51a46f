"""A notebook control: upload a file or name one, and see its report."""

import os
import tempfile
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..tables.reading import read_table
from .diagnosis import Diagnosis, diagnose

STATIC_NOTE = (
    "In JupyterLab, this cell shows a button to upload a file and a box to name one, and then the "
    "file's report. A published page cannot run Python: open the notebook with "
    "`lecture-pca start`, or run `lecture-pca rank FILE --html report.html`."
)


class FilePicker:
    """The control. After a file has been analysed, `report` holds its `Diagnosis`."""

    def __init__(self, **options: Any) -> None:
        self.report: Diagnosis | None = None
        self._options = options

    def _build(self) -> None:
        self.upload = widgets.FileUpload(accept=".csv,.tsv,.txt,.dat,.xlsx,.xls,.ods")
        self.path = widgets.Text(
            description="or a path", placeholder="data.csv, then Enter", continuous_update=False
        )
        self.transpose = widgets.Checkbox(
            self._options.get("transpose", False), description="variables are in rows", indent=False
        )
        self.result = widgets.HTML()
        self._uploaded: tuple[str, bytes] | None = None
        self.upload.observe(self._on_upload, "value")
        self.path.observe(self._on_path, "value")
        self.transpose.observe(lambda change: self._analyse(), "value")

    def _on_upload(self, change: Any) -> None:
        if change.new:
            self._uploaded = (change.new[0].name, bytes(change.new[0].content))
            self._analyse()

    def _on_path(self, change: Any) -> None:
        self._uploaded = None
        self._analyse()

    def _read(self) -> Any:
        options = self._options | {"transpose": self.transpose.value}
        if self._uploaded is None:
            # Windows' "Copy as path" adds quotation marks.
            return read_table(self.path.value.strip().strip('"'), **options)
        name, content = self._uploaded
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "upload")
            copy.write_bytes(content)
            table = read_table(copy, **options)
        table.attrs["source"] = name
        return table

    def _analyse(self) -> None:
        if self._uploaded is None and not self.path.value.strip():
            return
        self.report = None
        try:
            self._say("Reading the file…")
            self.report = diagnose(
                self._read(), progress=lambda step: self._say(f"Working: {step}…")
            )
            self.result.value = self.report._repr_html_()
        except (ValueError, OSError) as error:
            self._say(str(error))

    def _say(self, text: str) -> None:
        self.result.value = f'<p role="status">{escape(text).replace("$", "<span>$</span>")}</p>'

    def _ipython_display_(self) -> None:
        bundle = {"text/plain": "Upload a file, or name one."}
        if os.environ.get("LECTURE_PCA_STATIC") == "1":
            display(bundle | {"text/markdown": STATIC_NOTE}, raw=True)
            return
        self._build()
        controls = widgets.HBox(
            [self.upload, self.path, self.transpose], layout={"flex_flow": "row wrap"}
        )
        display(widgets.VBox([controls, self.result])._repr_mimebundle_() | bundle, raw=True)


def choose_file(**options: Any) -> FilePicker:
    """Show the control. `options`, such as `sheet=` or `missing=`, go to `read_table`."""
    return FilePicker(**options)
