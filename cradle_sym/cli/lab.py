"""`cradle-sym lab`."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.checks import whole_number
from cradle_sym.errors import InputError
from cradle_sym.lab.guard import HOST
from cradle_sym.lab.limits import MOST_CHARACTERS
from cradle_sym.lab.request import checked_text
from cradle_sym.scenario.limits import MOST_BYTES
from cradle_sym.text.encoding import read_text

File = Annotated[
    Path | None,
    typer.Argument(
        metavar="FILE",
        help="A scenario file, or a Python script that makes a run. It is never changed.",
        show_default=False,
    ),
]


def lab(
    file: File = None,
    port: Annotated[int, typer.Option(metavar="N", help="On 127.0.0.1. 0 picks a free one.")] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open a page where you drag, move sliders and type equations, and the motion answers.

    For example: cradle-sym lab desk.toml
    """
    text = None if file is None else read_text(file, MOST_BYTES)
    if text is not None:
        checked_text(str(file), text, MOST_CHARACTERS)
    with _listener(whole_number("--port", port, at_least=0, at_most=65_535)) as listener:
        token = secrets.token_hex(16)
        address = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
        print(address, flush=True)  # a visit waits on the socket until the server is up
        print("The lab is at this address until you press Ctrl-C.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            given, script = (None, None) if file is None else _given(file, text or "")
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

            from cradle_sym.lab.server import serve

            serve(listener, token, given, script)


def _listener(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"--port is {port}, where the lab cannot listen: {reason}. Give another, or 0 for any."
        ) from None
    # Connections inherit it. Without it, each answer would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _given(file: Path, text: str) -> tuple[dict[str, Any], bytes | None]:
    """Its entry in the gallery. A script runs here, once, and the workers get what it made."""
    from cradle_sym.lab.gallery import entry
    from cradle_sym.lab.script import OPENING, pickled_script
    from cradle_sym.scenario.loader import is_script

    name = os.fsencode(file.name).decode(errors="replace")
    script = pickled_script(file, text) if is_script(file) else None
    given = entry("given", Path(name).stem, (name, name), OPENING if script else text)
    return given | {"scripted": script is not None}, script
