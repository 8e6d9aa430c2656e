"""The lab's routes, and the server on 127.0.0.1."""

import asyncio
import json
import secrets
import signal
import socket
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as Call
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from cradle_sym.errors import InputError
from cradle_sym.lab.assets import TYPES, assets, maths_style, page_markup
from cradle_sym.lab.gallery import gallery
from cradle_sym.lab.guard import HOST, Guard
from cradle_sym.lab.lanes import Lane, Ticket, process_context
from cradle_sym.lab.limits import MOST_BYTES, MOST_CONNECTIONS
from cradle_sym.lab.request import Attachment, read_request
from cradle_sym.lab.worker import Report

# The lane of each job. No slider waits for algebra, and no download is cancelled by a slider.
LANES = {
    "run": "motion",
    "pose": "motion",
    "ghost": "ghost",
    "equations": "equations",
    "derivation": "derivation",
    "download": "download",
}
FILES_KEPT = 3  # for each lane
HEARTBEAT = 0.25  # s. Writing to the page is the sure way to learn that it has gone.
# A document has scripts of its own. The sandbox keeps them from the page and from the server.
DOCUMENT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'"
)


class Lab:
    """`given` is the gallery's entry for the user's own file, if there is one."""

    def __init__(self, token: str, lanes: dict[str, Lane], given: dict[str, Any] | None) -> None:
        self.token, self.lanes = token, lanes
        self.markup, self.assets = page_markup(token), assets()
        self.opening = {"session": secrets.token_hex(8), "given": given, "gallery": gallery()}
        self.files: dict[str, dict[str, Attachment]] = {job: {} for job in LANES}

    def application(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/", self.page),
                Route("/{token}/opening", self.open),
                Route("/{token}/maths.css", self.maths),
                Route("/{token}/jobs/{job}", self.job, methods=["POST"]),
                Route("/{token}/files/{job}/{key}", self.file),
                Route("/{token}/{path:path}", self.asset),
            ]
        )

    async def page(self, call: Call) -> Response:
        return HTMLResponse(self.markup)

    async def open(self, call: Call) -> Response:
        return JSONResponse(self.opening)

    def maths(self, call: Call) -> Response:
        """Not async, so that it gets a thread."""
        return Response(maths_style(), media_type=TYPES[".css"])

    async def asset(self, call: Call) -> Response:
        if not (found := self.assets.get(call.path_params["path"])):
            raise HTTPException(404)
        return Response(found.content, media_type=TYPES[Path(found.name).suffix])

    async def file(self, call: Call) -> Response:
        job = call.path_params["job"]
        if not (found := self.files.get(job, {}).get(call.path_params["key"])):
            raise HTTPException(404)
        if job == "derivation":
            return HTMLResponse(found.content, headers={"content-security-policy": DOCUMENT_POLICY})
        headers = {"content-disposition": "attachment"}  # the page gives it its name
        return Response(found.content, headers=headers, media_type="application/octet-stream")

    async def job(self, call: Call) -> Response:
        """Answers with a line of JSON for each step of progress, and a last one for the end."""
        if (job := call.path_params["job"]) not in LANES:
            raise HTTPException(404)
        try:
            request = read_request(await _body(call))
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        reports: asyncio.Queue[Report] = asyncio.Queue()
        ticket = Ticket(job, request, partial(_hand_over, asyncio.get_running_loop(), reports))
        return StreamingResponse(self._lines(ticket, reports), media_type="application/x-ndjson")

    async def _lines(self, ticket: Ticket, reports: asyncio.Queue[Report]) -> AsyncIterator[str]:
        self.lanes[LANES[ticket.job]].submit(ticket)
        try:
            while True:
                try:
                    report = await asyncio.wait_for(reports.get(), HEARTBEAT)
                except TimeoutError:
                    yield "\n"
                    continue
                yield f"{self._line(ticket.job, report)}\n"
                if report.kind != "progress":
                    return
        finally:
            ticket.cancel()  # which is how the page stops it: by hanging up

    def _line(self, job: str, report: Report) -> str:
        if report.kind == "answer":
            return str(report.content)
        if report.kind != "file":
            return json.dumps({report.kind: True if report.content is None else report.content})
        key, files = secrets.token_hex(8), self.files[job]
        files[key] = report.content
        for old in list(files)[:-FILES_KEPT]:
            del files[old]
        return json.dumps({"file": f"files/{job}/{key}", "name": report.content.name})


def _hand_over(loop: asyncio.AbstractEventLoop, to: asyncio.Queue[Report], report: Report) -> None:
    with suppress(RuntimeError):  # the server has ended
        loop.call_soon_threadsafe(to.put_nowait, report)


async def _body(call: Call) -> bytes:
    too_long = HTTPException(413, f"the request is over the lab's limit of {MOST_BYTES:,} bytes.")
    if int(call.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_long
    body = b""
    with suppress(ClientDisconnect):
        async for chunk in call.stream():
            if len(body := body + chunk) > MOST_BYTES:
                raise too_long
    return body


class _Server(uvicorn.Server):
    lanes: dict[str, Lane]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for lane in self.lanes.values():  # first, for it waits until every answer has ended
            lane.close()
        await super().shutdown(sockets)


def serve(
    listener: socket.socket, token: str, given: dict[str, Any] | None, script: bytes | None
) -> None:
    """Until Ctrl-C. `script` is the pickled `Script`, if the user's file is one."""
    assert listener.getsockname()[0] == HOST
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the scratch folder goes too
    with tempfile.TemporaryDirectory(prefix="cradle-sym-", ignore_cleanup_errors=True) as scratch:
        context = process_context()
        lanes = {
            name: Lane(context, Path(scratch), script) for name in dict.fromkeys(LANES.values())
        }
        config = uvicorn.Config(
            Guard(Lab(token, lanes, given).application(), listener.getsockname()[1], token),
            ws="none",
            lifespan="off",
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        server = _Server(config)
        server.lanes = lanes
        server.run([listener])
