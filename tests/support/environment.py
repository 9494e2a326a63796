"""Where the checkout is, and what this machine can run."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def need(available, reason):
    """Skip a test that this machine cannot run, except in CI, which must run them all."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
