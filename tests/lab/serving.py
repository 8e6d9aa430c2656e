"""A lab in a process of its own, and a client for it."""

import http.client
import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

PATIENCE = 300  # s, for a busy machine that has yet to compile


class Client:
    def __init__(self, process, address):
        self.process, self.address = process, address
        self.port, self.host = urlsplit(address).port, urlsplit(address).netloc
        (self.token,) = parse_qs(urlsplit(address).query)["token"]

    def send(self, method, path, body=None, **headers):
        """The connection, from which to read the response. A header of None is left out."""
        headers = {"Host": self.host, "Origin": f"http://{self.host}"} | headers
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, {k: x for k, x in headers.items() if x is not None})
        return connection

    def get(self, path, **headers):
        return self.send("GET", path, **headers).getresponse()

    def start(self, job, **request):
        return self.send("POST", f"/{self.token}/jobs/{job}", json.dumps(request))

    def ask(self, job, **request):
        return list(messages(self.start(job, **request).getresponse()))[-1]

    def fetch(self, job, **request):
        return self.get(f"/{self.token}/{self.ask(job, **request)['file']}")


def messages(response):
    return (json.loads(line) for line in response if line.strip())


@contextmanager
def serving(*arguments, cwd=None):
    command = [
        sys.executable,
        "-P",
        "-m",
        "cradle_sym",
        "lab",
        "--no-browser",
        *map(str, arguments),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield Client(process, process.stdout.readline().strip())
        finally:
            process.terminate()
