"""Making granian stop whenever it is asked to, however the signal comes."""

import multiprocessing
import os
import signal
import threading
import time
from typing import Any

from granian.server.mp import MPServer

SECONDS_TO_FINISH = 10


class StoppableGranian(MPServer):
    def __init__(self, target: str, **options: Any) -> None:
        super().__init__(target, workers_kill_timeout=SECONDS_TO_FINISH, **options)
        self.main_loop_interrupt = _Flag()  # type: ignore[assignment]
        self.under_nohup = hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def signal_handler_reload(self, *_: object) -> None:
        """Granian would take the closing of its terminal as a cue to restart the workers."""
        if not self.under_nohup:
            self.signal_handler_interrupt()  # type: ignore[no-untyped-call]


class _Flag:
    """An Event with no lock, for a signal handler to set.

    A second signal, such as the copy that `make` passes on, can interrupt the handler of the first and would
    wait for its lock for ever.
    """

    raised = False

    def set(self) -> None:
        self.raised = True

    def clear(self) -> None:
        self.raised = False

    def wait(self) -> None:
        while not self.raised:
            time.sleep(0.05)


def follow_parent() -> None:
    """In a worker: leave the terminal's signals to the parent, and do not outlive it."""
    if os.name == "posix":
        # The parent passes Ctrl-C on as SIGTERM. Sent both at once, granian's worker often notices neither.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_stop_with_parent, daemon=True).start()


def _stop_with_parent() -> None:
    """A worker that outlived a killed server would keep the port from its replacement."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_FINISH)
        os._exit(1)
