"""Keeps out every request but those of the page that was opened at the printed address."""

import secrets

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'; "
        "base-uri 'none'; form-action 'none'"
    ),
    "referrer-policy": "same-origin",  # addresses hold the token
    "x-content-type-options": "nosniff",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
USE_THE_ADDRESS = "Open the whole address that `cradle-sym lab` printed. 请打开命令输出的完整地址。"


class Guard:
    """The token is in the query of the page itself, and the first step of every other path.

    A cookie would not do: browsers send it to every port of a host.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.token = app, token
        names = (HOST, "localhost")
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self.refusal(scope)
        app = PlainTextResponse(f"{refusal} {USE_THE_ADDRESS}", 403) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        hosts, origins = headers.getlist("host"), headers.getlist("origin")
        if len(hosts) != 1 or hosts[0] not in self.hosts:  # another name may be made to lead here
            return "The lab does not answer to this host name."
        if (origins or scope["method"] not in ("GET", "HEAD")) and origins != [
            f"http://{hosts[0]}"
        ]:
            return "The request does not come from the lab's own page."
        step = scope["path"].removeprefix("/").partition("/")[0]
        token = step or QueryParams(scope["query_string"]).get("token", "")
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            return "The token is missing or wrong."
        return ""
