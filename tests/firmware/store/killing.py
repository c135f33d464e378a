"""Kills a piece of work at a chosen step."""

import os
import signal
import sys

CHANGES = {"os.rename", "os.mkdir", "os.remove", "os.rmdir"}


def killed_at(step, work, also=()):
    """Does the work in a child that is killed once it has made so many changes to folders.

    `also` are other audit events that count as steps. True unless it got to the end.
    """
    steps = iter(range(step))

    def watch(event, _arguments):
        if event in (*CHANGES, *also) and next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    if not (child := os.fork()):
        try:
            sys.addaudithook(watch)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0
