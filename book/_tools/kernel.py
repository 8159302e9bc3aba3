"""A Jupyter kernel in which papermill runs one chapter after another.

Starting Python and importing the libraries takes as long as a short chapter does, so the kernel
is kept, and only its variables are cleared. `make test` runs each chapter in a fresh one.
"""

import logging
from typing import Any

import papermill
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.manager import AsyncKernelManager, start_new_async_kernel
from jupyter_core.utils import run_sync
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import Engine, NotebookExecutionManager, papermill_engines

from .project import BuildError

OPTIONS = ("--HistoryManager.enabled=False", "--log-level=ERROR")
CLEAR = "get_ipython().reset(); __import__('gc').collect()"


class Kernel:
    """It starts when it is first used, and again after ``stop``."""

    running: tuple[AsyncKernelManager, AsyncKernelClient] | None = None

    def execute(self, notebook: NotebookNode) -> NotebookNode:
        try:
            if self.running:
                self.running[1].execute(CLEAR, silent=True)
            else:
                start = run_sync(start_new_async_kernel)
                self.running = start(kernel_name="python3", extra_arguments=[*OPTIONS])
            return papermill.execute_notebook(
                notebook, None, engine_name="kept", progress_bar=False, running=self.running
            )
        except papermill.PapermillExecutionError as error:
            trace = "\n".join(error.traceback)
            raise BuildError(f"cell {error.cell_index + 1} failed\n{trace}") from error
        except RuntimeError as error:  # the kernel died, for instance for want of memory
            raise BuildError(str(error)) from error

    def stop(self) -> None:
        if self.running:
            (manager, client), self.running = self.running, None
            client.stop_channels()
            run_sync(manager.shutdown_kernel)(now=True)


class Kept(Engine):
    """Papermill's own engine, but on a kernel that is already running."""

    @classmethod
    def execute_managed_notebook(
        cls, nb_man: NotebookExecutionManager, kernel_name: str, **options: Any
    ) -> NotebookNode:
        manager, client = options["running"]
        runner = PapermillNotebookClient(nb_man, km=manager)
        runner.kc, client.allow_stdin = client, False
        return runner.execute()


papermill_engines.register("kept", Kept)
logging.getLogger("papermill").setLevel(logging.CRITICAL)  # the build reports failures itself
