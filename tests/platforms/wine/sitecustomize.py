"""Wine 8 loses an empty message on a pipe, which is how Python wakes a process pool's manager."""

from concurrent.futures.process import _ThreadWakeup


def wakeup(self):
    if not self._closed:
        self._writer.send_bytes(b"!")


_ThreadWakeup.wakeup = wakeup
