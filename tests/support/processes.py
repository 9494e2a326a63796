"""The command line as a real process, under limits that a test cannot set on itself."""

import subprocess
import sys

LIMIT = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))\n"
# SIGKILL at the very write that passes the limit: in the journal, or in the binder itself.
DIE = """
import ctypes, signal
libc = ctypes.CDLL(None)
handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(lambda _: signal.raise_signal(signal.SIGKILL))
libc.signal(signal.SIGXFSZ, handler)
"""
# Root ignores permissions, so the child gives up the capability to.
UNPRIVILEGED = """
import ctypes, os
if os.geteuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint * 2)(0x20080522, 0), (ctypes.c_uint * 6)()) == 0
"""


def start(path, *args, first="", stdout=subprocess.PIPE):
    code = f"{first}from kb._cli import main; main()"
    command = [sys.executable, "-B", "-c", code, *map(str, args)]
    command += ["--db", str(path)] if path else []
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


def finish(process):
    errors = process.communicate(timeout=60)[1]
    return process.returncode, errors
