"""The server as a process: whom it answers, what it refuses, and that it really stops."""

import json
import signal
import socket
import time
from contextlib import suppress

import psutil
import pytest
from lab.serving import PATIENCE, messages, serving

pytestmark = pytest.mark.slow

ENDLESS = "[cradle]\nballs = 1\n[run]\nduration = 3e7"  # minutes of the engine
NAMES = [f"a{i}" for i in range(40)]
SPEED = "+".join(f"sin({x}*a0)*{x}'" for x in NAMES)
# A long spell of SymPy, which reports no progress and looks at no flag.
KINETIC = f"({SPEED})^2*exp(sin({'^2+'.join(NAMES)}))"
TANGLED = f'[system]\ncoords = {NAMES}\nkinetic = "{KINETIC}"'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / "mine.toml").write_bytes("# 我的\r\n[cradle]\r\nballs = 3\r\n".encode("gb18030"))
    (folder / "secret.toml").write_text("[cradle]\nballs = 4\n")
    for name in ("multiprocessing", "numpy", "random"):
        (folder / f"{name}.py").write_text("open('ran', 'w')")
    return folder


@pytest.fixture(scope="module")
def lab(folder):
    with serving("mine.toml", cwd=folder) as client:
        assert client.ask("run", text="")["film"]
        yield client


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def work_done(lab):
    """The CPU time of each process under the server."""
    found = {}
    for child in psutil.Process(lab.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found[child.pid] = child.cpu_times().user
    return found


def at_work(lab):
    """Wait for a worker to compute for a second, and give its id."""
    before = work_done(lab)
    return until(
        lambda: next((x for x, t in work_done(lab).items() if t > before.get(x, 0) + 1), None)
    )


def is_idle(lab):
    before = work_done(lab)
    time.sleep(0.5)
    return work_done(lab) == before


def test_it_listens_on_the_loopback_alone(lab):
    family = [(parent := psutil.Process(lab.process.pid)), *parent.children(recursive=True)]
    sockets = [x for one in family for x in one.net_connections() if x.status == psutil.CONN_LISTEN]
    assert [tuple(one.laddr) for one in sockets] == [("127.0.0.1", lab.port)]


def test_it_opens_with_the_given_file(lab):
    assert json.load(lab.get(f"/{lab.token}/opening"))["given"]["text"].startswith("# 我的\n")


def test_everything_needs_the_token(lab):
    assert lab.get(f"/?token={lab.token}", Origin=None).status == 200
    for token in ("", "x", lab.token[:-1], f"{lab.token}0", lab.token.upper(), "%E4%B8%AD"):
        for path in ("/?token={}", "/{}/opening", "/{}/lab/browser/main.js", "/{}/jobs/run"):
            for method in ("GET", "POST"):
                response = lab.send(method, path.format(token), "{}").getresponse()
                assert response.status == 403 and lab.token not in response.read().decode()[:999]
    assert lab.get(f"//opening?token={lab.token}").status == 404


def test_another_host_name_is_refused(lab):
    for host in ("other.test", f"other.test:{lab.port}", "127.0.0.1", f"{lab.host}.other.test"):
        assert lab.get(f"/?token={lab.token}", Host=host, Origin=None).status == 403
    assert lab.get(f"/?token={lab.token}", Host=f"localhost:{lab.port}", Origin=None).status == 200


def test_another_origin_is_refused(lab):
    for origin in ("http://other.test", "null", "http://127.0.0.1", f"https://{lab.host}", None):
        sent = lab.send("POST", f"/{lab.token}/jobs/run", '{"text": ""}', Origin=origin)
        assert sent.getresponse().status == 403
    refused = lab.get(f"/{lab.token}/opening", Origin="http://other.test")
    assert refused.status == 403 and not refused.getheader("access-control-allow-origin")


def test_no_path_leads_to_a_file(lab, folder):
    for path in (
        "secret.toml",
        "lab/server.py",
        "lab/browser/../server.py",
        "lab/browser/%2e%2e/%2e%2e/kinds.py",
        f"{folder}/secret.toml",
        "files/download/..%2f..%2fsecret.toml",
    ):
        assert lab.get(f"/{lab.token}/{path}").status == 404
    assert lab.start("run", text="", file="secret.toml").getresponse().status == 400
    assert lab.ask("run", text="secret.toml")["faults"]
    (folder / "push.csv").write_text("t,f\n0,0\n1,1\n")
    tabled = "[system]\ncoords = ['x']\nkinetic = \"x'^2\"\ntables = {push = {file = 'push.csv'}}"
    assert "it is in a file" in lab.ask("run", text=tabled)["faults"][0]["message"]
    assert lab.ask("download", text="", what="report", format="html/../../x")["faults"]
    assert lab.ask("download", text="", what="../x", format="png")["faults"]


def test_no_code_runs_from_the_page_or_the_working_directory(lab, folder):
    code = "open('ran', 'w').write('')"
    system = '[system]\ncoords = ["x"]\nkinetic = "{}"\n'
    for request in (
        {"text": system.format(code)},
        {"text": system.format("x'^2*m") + f'[parameters]\nm = "{code}"'},
        {"text": "", "changes": {"cradle.mass": f"1 {code}"}},
        {"text": code, "scripted": True},
    ):
        assert lab.ask("run", **request)["faults"]
    assert lab.start("read", text="").getresponse().status == 404
    assert not (folder / "ran").exists()


def test_users_text_stays_text_in_the_derivation(lab):
    text = "[system]\ntitle = '<img src=x>'\ncoords = ['x']\nkinetic = \"x'^2\""
    response = lab.fetch("derivation", text=text)
    page = response.read().decode()
    assert "&lt;img src=x&gt;" in page and "<img src=x" not in page
    assert response.getheader("content-security-policy").startswith("sandbox allow-scripts;")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        pytest.param(json.dumps({"text": "#" * 100_001}), 400, "limit is 100,000", id="text"),
        pytest.param([b" " * 100_000] * 5 + [b" "], 413, "500,000 bytes", id="chunks"),
        pytest.param("[" * 100_000, 400, "cannot be read", id="depth"),
        (json.dumps({"text": "", "changes": dict.fromkeys(range(101), "")}), 400, "at most 100"),
        ('{"text": "", "grip": {"shape": 0, "item": 0, "point": [NaN], "time": 0}}', 400, "point"),
        ('{"text": 1}', 400, "must be text"),
        ("[]", 400, "must be an object"),
    ],
)
def test_a_request_past_a_limit_is_refused(lab, body, status, words):
    response = lab.send("POST", f"/{lab.token}/jobs/run", body).getresponse()
    assert response.status == status and words in response.read().decode()


def test_a_body_that_is_too_long_is_refused_before_it_is_sent(lab):
    sent = lab.send("POST", f"/{lab.token}/jobs/run", **{"Content-Length": "500001"})
    assert sent.getresponse().status == 413


def test_a_long_run_shows_progress_and_a_newer_request_cancels_it(lab):
    older = messages(lab.start("run", text=ENDLESS).getresponse())
    assert 0 < next(older)["progress"] < next(older)["progress"] < 1
    assert lab.ask("run", text="[cradle]\nballs = 2")["text"] == "[cradle]\nballs = 2"
    assert list(older)[-1] == {"cancelled": True}
    until(lambda: is_idle(lab))


@pytest.mark.parametrize("text", [ENDLESS, TANGLED], ids=["engine", "sympy"])
def test_hanging_up_stops_the_computing(lab, text):
    connection = lab.start("run", text=text)
    worker = at_work(lab)
    spent = work_done(lab)[worker]
    connection.close()
    until(lambda: is_idle(lab))
    assert work_done(lab).get(worker, 0) < spent + 3
    assert (worker in work_done(lab)) == (text == ENDLESS)  # only SymPy's has to be killed
    assert lab.ask("run", text="")["film"]


def test_a_slider_does_not_wait_for_algebra_and_a_dead_worker_is_replaced(lab):
    derivation = lab.start("derivation", text=TANGLED)
    worker = at_work(lab)
    assert lab.ask("run", text="")["film"]
    psutil.Process(worker).kill()
    assert "ended unasked" in list(messages(derivation.getresponse()))[-1]["faults"][0]["message"]
    assert lab.fetch("derivation", text="[cradle]\nballs = 1").status == 200


def test_ctrl_c_ends_every_process_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving() as lab:
        running = messages(lab.start("run", text=ENDLESS).getresponse())
        assert "progress" in next(running)
        children = psutil.Process(lab.process.pid).children(recursive=True)
        lab.process.send_signal(signal.SIGINT)
        assert lab.process.wait(PATIENCE) == 0 and lab.process.stdout.read() == ""

    def lives(child):
        with suppress(psutil.NoSuchProcess):
            return child.status() != psutil.STATUS_ZOMBIE

    until(lambda: not any(map(lives, children)))
    assert not list(tmp_path.iterdir())


def test_bad_arguments_are_refused_before_an_address_is_printed(cli, tmp_path):
    (tmp_path / "long.toml").write_text("#" * 100_001)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for line, words in {
            "absent.toml": "there is no file",
            "long.toml": "limit is 100,000",
            "--port 70000": "--port",
            f"--port {taken.getsockname()[1]}": "cannot listen",
        }.items():
            answer = cli(f"lab --no-browser {line}")
            assert (answer.status, answer.out) == (2, "") and words in answer.err


def test_a_script_brings_its_functions_from_a_file_beside_it(tmp_path):
    (tmp_path / "loads.py").write_text("def push(t, q, v):\n    return (6 * t, 0, 0)\n")
    (tmp_path / "mine.py").write_text(
        "import cradle_sym as cs, loads\n"
        "body = cs.RigidBody(1, [1, 1, 1], world_force=loads.push)\n"
        "run = cs.simulate(body, *body.state(), duration=1)\n"
    )
    with serving(tmp_path / "mine.py") as lab:
        request = {"text": "", "scripted": True, "changes": {"parameters.mass": "4"}}
        last = lab.fetch("download", **request, what="trajectory").read().splitlines()[-1]
    assert float(last.split(b",")[1]) == pytest.approx(0.25)  # t^3 / m
