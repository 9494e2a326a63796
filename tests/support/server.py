"""`rulebinder serve` as a real process on loopback."""

import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener


@contextmanager
def served(path, *options):
    """The server's process and its address."""
    command = [sys.executable, "-c", "from kb._cli import main; main()", "serve", "--port", "0"]
    command += ["--db", str(path), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as reply:
        return reply.read().decode()
