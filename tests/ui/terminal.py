"""The installed command on a pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

_ESCAPES = re.compile(rb"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))")


class Terminal:
    def __init__(self, *command, size=(120, 36), **options):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            list(map(str, command)),
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            env={**environment, "TERM": "xterm-256color"},
            **options,
        )
        os.close(slave)
        self.output = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    @property
    def drawn(self):
        """Since the last key."""
        return _ESCAPES.sub(b"", self.output).decode(errors="replace")

    def send(self, keys):
        self.idle(0)
        self.output = b""
        os.write(self._master, keys.encode())

    def idle(self, seconds):
        """Keep reading, as a terminal does."""
        deadline = time.perf_counter() + seconds
        while self._read(max(deadline - time.perf_counter(), 0)):
            pass

    def wait_for(self, pattern, patience=120):
        deadline = time.perf_counter() + patience
        while not (found := re.search(pattern, self.drawn)):
            assert self._read(deadline - time.perf_counter()), (
                f"No {pattern!r} in {self.drawn[-3000:]}"
            )
        return found

    def wait_for_exit(self):
        while self.process.poll() is None:
            self.idle(0.02)
        return self.process.returncode

    def _read(self, seconds):
        if seconds < 0 or not select.select([self._master], [], [], seconds)[0]:
            return False
        try:
            chunk = os.read(self._master, 1 << 16)
        except OSError:  # The other end has closed.
            return False
        self.output += chunk
        return bool(chunk)
