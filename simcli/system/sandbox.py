"""Confines a process by Linux's namespaces and Landlock. This needs no root.

New user, mount, PID, network and IPC namespaces give the process a machine of its own, whose file
system holds only the paths that it may read. Landlock limits writing to the temporary folders. A
read-only mount could not do that for the process's own files, as it stops their access times.
"""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from simcli.system.launch import (
    DISK_BYTES,
    DISK_FILES,
    MOST_TASKS,
    OWN_FILES,
    TEMPORARY,
    Sandbox,
    SandboxError,
)

if sys.platform == "linux":
    import py_landlock
    from py_landlock import AccessFs

_WRITABLE = (TEMPORARY, "/tmp", "/dev/shm")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_STREAMS = {"fd": "", "stdin": "0", "stdout": "1", "stderr": "2"}

# From <sched.h>, <sys/mount.h> and <linux/capability.h>.
_NEW_MOUNTS, _NEW_IPC, _NEW_USERS, _NEW_PIDS, _NEW_NETWORK = (1 << n for n in (17, 27, 28, 29, 30))
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_EXEC = 1, 2, 4, 8
_BIND, _RECURSIVE, _PRIVATE = 1 << 12, 1 << 14, 1 << 18
_CLONE3, _MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE = 435, 442, -100, 0x8000
_SYSTEM_CALLS: dict[object, str] = {_CLONE3: "clone3", _MOUNT_SETATTR: "mount_setattr"}
_CAPABILITY_VERSION = 0x20080522

# A new user namespace hides the ids until these are written.
_ID_MAPS = {
    "setgroups": "deny",
    "uid_map": f"{os.geteuid()} {os.geteuid()} 1",
    "gid_map": f"{os.getegid()} {os.getegid()} 1",
}
_libc = ctypes.CDLL(None, use_errno=True)


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Turns the system's refusal into a SandboxError."""
    try:
        yield
    except (OSError, py_landlock.LandlockError) as error:
        raise SandboxError(getattr(error, "strerror", None) or str(error)) from None


def warm_up() -> None:
    """Makes Landlock's first call, which is slow, for all the forks to come."""
    with contextlib.suppress(SandboxError), explained():
        py_landlock.get_abi_version()


def _call(function: str, *arguments: object) -> int:
    encoded = (os.fsencode(it) if isinstance(it, str) else it for it in arguments)
    if (result := int(getattr(_libc, function)(*encoded))) < 0:
        name = _SYSTEM_CALLS[arguments[0]] if function == "syscall" else function
        raise OSError(number := ctypes.get_errno(), f"{name}: {os.strerror(number)}")
    return result


def _create(make: Callable[[str], object], path: str) -> None:
    """Makes an entry unless it exists, and the folders on the way to it."""
    try:
        make(path)
    except FileNotFoundError:
        _create(os.mkdir, os.path.dirname(path))
        with contextlib.suppress(FileExistsError):  # as "folder/.." does now
            make(path)
    except FileExistsError:
        pass


def _bind(source: str, target: str, flags: int = _RECURSIVE) -> None:
    _create(os.mkdir if os.path.isdir(source) else os.mknod, target)
    _call("mount", source, target, None, _BIND | flags, None)


def _link(destination: str, link: str) -> None:
    _create(lambda path: os.symlink(destination, path), link)


def _set_own(name: str, text: str) -> None:
    with open(f"/proc/self/{name}", "wb", buffering=0) as file:
        file.write(text.encode())


def _set_read_only(path: str, read_only: bool, flags: int = 0) -> None:
    attributes = (ctypes.c_uint64 * 4)(*((_READ_ONLY, 0) if read_only else (0, _READ_ONLY)))
    size = ctypes.c_size_t(ctypes.sizeof(attributes))
    _call("syscall", _MOUNT_SETATTR, _AT_CWD, path, flags, attributes, size)


def _take_over() -> None:
    """Sets up new user and mount namespaces, in which this process keeps its ids."""
    for name, text in _ID_MAPS.items():
        _set_own(name, text)
    _call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)


def protect_interpreter() -> None:
    """Makes Python's executable read-only for whatever this process goes on to `exec`.

    A confined fork can reach that file through /proc/self/exe, and could change its permissions.
    """
    _call("unshare", _NEW_USERS | _NEW_MOUNTS)
    _take_over()
    _bind(executable := os.path.realpath(sys.executable), executable)
    _set_read_only(executable, True)


def fork_isolated() -> int:
    """Forks process 1 of new namespaces, which must call `confine`. There must be no threads.

    With `unshare` that would take two forks, and they are most of the cost of starting a bot.
    """
    namespaces = _NEW_USERS | _NEW_MOUNTS | _NEW_PIDS | _NEW_NETWORK | _NEW_IPC
    arguments = (ctypes.c_uint64 * 8)(namespaces, 0, 0, 0, signal.SIGCHLD)  # struct clone_args
    try:
        return _call("syscall", _CLONE3, arguments, ctypes.c_size_t(ctypes.sizeof(arguments)))
    except OSError as error:
        if error.errno == errno.ENOSPC:  # its usual words would blame the disk
            error.strerror = "sysctl's user.max_*_namespaces allow no more"
        raise


def confine(sandbox: Sandbox) -> None:
    """Builds the sandbox's file system, and makes it this process's root."""
    _take_over()
    _set_own("oom_score_adj", "1000")  # if memory runs out, it goes first
    os.chdir(root := sandbox.own)  # so "." still leads there once the new root covers it
    size = f"size={DISK_BYTES},nr_inodes={DISK_FILES},mode=755"
    _call("mount", "tmpfs", root, "tmpfs", _NO_SETUID | _NO_DEVICES, size)
    for folder in (*_WRITABLE, "/proc"):
        _create(os.mkdir, root + folder)
    mask = os.umask(0o222)  # in a stand-in for a real folder, a write must fail and not be lost
    for name, number in _STREAMS.items():
        _link(f"/proc/self/fd/{number}", f"{root}/dev/{name}")
    for path in (*sandbox.readable, *_DEVICES):
        _link(os.readlink(path), root + path) if os.path.islink(path) else _bind(path, root + path)
    _call("mount", "proc", f"{root}/proc", "proc", _NO_SETUID | _NO_DEVICES | _NO_EXEC, None)
    _set_read_only(root, True, _AT_RECURSIVE)
    _set_read_only(root, False)
    _bind(".", root + OWN_FILES, 0)
    os.chroot(root)  # after which Linux refuses a further user namespace
    os.chdir("/")
    for path in sandbox.aliases:
        with contextlib.suppress(OSError):  # it lies in a readable folder
            _link(OWN_FILES + path, path)
    os.umask(mask)
    rules = py_landlock.Landlock(strict=False).allow_all_network()  # the namespace has none
    rules.allow_read("/").allow_execute("/")
    rules.add_path_rule(*_WRITABLE, *[OWN_FILES] * sandbox.writable, access=~AccessFs(0))
    rules.add_path_rule(*_DEVICES, access=AccessFs.WRITE_FILE | AccessFs.TRUNCATE).apply()


def drop_privileges() -> None:
    """Gives up the capabilities that built the sandbox. Its process 1 alone keeps them."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (DISK_BYTES, DISK_BYTES))
    resource.setrlimit(resource.RLIMIT_NPROC, (2 * MOST_TASKS, 2 * MOST_TASKS))
    _call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION), (ctypes.c_uint32 * 6)())


def detached_memory(pids: Iterable[int]) -> int:
    """Returns the bytes that no process need map: System V segments and anonymous files."""
    files, own_disk = {}, os.stat("/").st_dev
    for pid in pids:
        with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as entries:
            for facts in (entry.stat() for entry in entries):
                if stat.S_ISREG(facts.st_mode) and not facts.st_nlink and facts.st_dev != own_disk:
                    files[facts.st_ino] = 512 * facts.st_blocks
    with contextlib.suppress(OSError):
        heading, *rows = map(str.split, Path("/proc/sysvipc/shm").read_text().splitlines())
        return sum(files.values()) + sum(int(row[heading.index("rss")]) for row in rows)
    return sum(files.values())


def adopt_orphans() -> None:
    """Makes this process the parent of any descendant whose own parent ends."""
    if sys.platform == "linux":
        _call("prctl", 36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER
