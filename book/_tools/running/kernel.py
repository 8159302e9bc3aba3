"""A Jupyter kernel that papermill is given for one chapter after another.

Importing the libraries takes longer than a short chapter does, so they stay loaded. A chapter's
variables and helpers do not. nbval runs each chapter in a fresh kernel.
"""

import contextlib
import copy
import logging
import os
import tempfile
from collections.abc import Iterator
from typing import Any

import papermill
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..project import BuildError

# Imports and figures make so many objects that collecting garbage takes a tenth of their time.
FEWER_COLLECTIONS = "__import__('gc').set_threshold(100_000)"
OPTIONS = ["--HistoryManager.enabled=False", "--log-level=ERROR"]
OPTIONS += [f"--IPKernelApp.exec_lines={FEWER_COLLECTIONS}"]
# Run after a chapter's last cell. Reading its imports would miss those made by name, as checks are.
FORGET = """\
%reset -f
for name in [*__import__("sys").modules]:
    if name.startswith("ctsl_book"):
        del __import__("sys").modules[name]
        print(name)
del name"""

logging.getLogger("papermill").setLevel(logging.CRITICAL)  # the build reports failures itself


class Kernel(AsyncKernelManager):
    """Papermill closes nothing of a kernel that is not its own, so this closes its connections."""

    def __init__(self, folder: str) -> None:
        super().__init__(kernel_name="python3")
        if os.name != "nt":  # a TCP port may be taken between its choice and the kernel's start
            self.transport = "ipc"
            self.ip = os.path.join(folder, "socket")
        self.connections = contextlib.ExitStack()

    def client(self, **options: Any) -> Any:
        client = super().client(**options)
        self.connections.callback(client.stop_channels)
        return client


@contextlib.contextmanager
def started(environment: dict[str, str]) -> Iterator[Kernel]:
    """A kernel, and an event loop, which Jupyter would leave open."""
    with contextlib.closing(ensure_event_loop()), tempfile.TemporaryDirectory() as folder:
        manager = Kernel(folder)
        run_sync(manager.start_kernel)(env=environment, extra_arguments=OPTIONS)
        try:
            yield manager
        finally:
            if manager.has_kernel:
                run_sync(manager.shutdown_kernel)(now=True)


def execute(
    source: NotebookNode, values: dict[str, Any], manager: Kernel
) -> tuple[NotebookNode, list[str]]:
    """The notebook as papermill has executed it, and the modules of `ctsl_book` that it used."""
    notebook = copy.deepcopy(source)
    notebook.cells.append(new_code_cell(FORGET))
    try:
        with manager.connections:
            notebook = papermill.execute_notebook(
                notebook, None, parameters=values, progress_bar=False, km=manager
            )
    except papermill.PapermillExecutionError as error:
        trace = "\n".join(error.traceback)
        raise BuildError(f"cell {error.cell_index + 1} failed\n{trace}") from error
    except RuntimeError as error:  # the kernel died, for instance for want of memory
        raise BuildError(str(error)) from error
    last = notebook.cells.pop()
    if last.execution_count is None:  # papermill lets sys.exit() pass
        raise BuildError("a cell ended the chapter early")
    return notebook, "".join(output.text for output in last.outputs).split()
