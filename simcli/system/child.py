"""This system's way to start a child process that is ended together with all that it starts."""

import sys

if sys.platform == "win32":
    from simcli.system.jobobject import JobChild as Child
    from simcli.system.jobobject import serve, why_not_confine
else:
    from simcli.system.forkserver import Child, serve, why_not_confine

__all__ = ["Child", "serve", "why_not_confine"]
