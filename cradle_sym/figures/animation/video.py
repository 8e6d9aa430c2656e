"""Writes MP4 through the system's ffmpeg."""

import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from cradle_sym.errors import CradleError, InputError
from cradle_sym.figures.animation.stage import Camera


def find_ffmpeg() -> str:
    if program := shutil.which("ffmpeg"):
        return program
    raise InputError(
        "an .mp4 needs ffmpeg, which was not found. Install it (apt install "
        "ffmpeg, brew install ffmpeg or winget install ffmpeg), or save as .gif or .html."
    )


def write_mp4(camera: Camera, path: Path) -> None:
    width, height = camera.background.size
    command = [
        find_ffmpeg(), "-y", "-loglevel", "error",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", f"{width}x{height}",
        "-framerate", f"{camera.fps:.9g}", "-i", "pipe:0",
        "-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4", f"file:{path}",
    ]  # fmt: skip
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        assert process.stdin is not None
        try:
            with suppress(OSError), process.stdin:  # if ffmpeg stops early, its log says why
                for picture in camera:
                    process.stdin.write(picture.tobytes())
        finally:
            status = process.wait()
        if status:
            log.seek(0)
            reason = log.read().decode(errors="replace").strip()[-500:] or f"exit status {status}"
            raise CradleError(f"ffmpeg failed: {reason}\nA .gif or .html needs no ffmpeg.")
