"""Keeps a Python process on loopback: anything else is stopped before it happens, and recorded.

Python loads this at start-up when its folder is on PYTHONPATH.
"""

import os
import sys

_HOSTS = {
    "socket.bind": lambda arguments: arguments[1],
    "socket.connect": lambda arguments: arguments[1],
    "socket.sendto": lambda arguments: arguments[1],
    "socket.sendmsg": lambda arguments: arguments[1],
    "socket.getaddrinfo": lambda arguments: arguments[:1],
    "socket.gethostbyname": lambda arguments: arguments[:1],
    "socket.gethostbyaddr": lambda arguments: arguments[:1],
    "socket.getnameinfo": lambda arguments: arguments[0],
}


def _guard(event, arguments):
    if event in _HOSTS and isinstance(address := _HOSTS[event](arguments), tuple):
        with open(os.environ["SOCKET_RECORD"], "a") as record:  # noqa: PTH123 (imports little)
            print(event, address[0], file=record)
        if address[0] not in ("127.0.0.1", "::1"):
            raise PermissionError(f"{event} to {address[0]!r} is not allowed in a test")


sys.addaudithook(_guard)
