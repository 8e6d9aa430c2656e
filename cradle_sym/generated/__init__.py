"""Mounts the checkout's generated/ under this name. The wheel holds the folder itself instead."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[2] / "generated")]
