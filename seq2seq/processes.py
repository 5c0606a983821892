"""Worker processes."""

import functools
import multiprocessing
import os
import threading
import time


@functools.cache
def end_with_parent() -> None:
    """In a worker: stop when the command is killed, so that nothing writes on unseen."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent.pid], daemon=True).start()
