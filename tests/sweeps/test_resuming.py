import csv
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs

FILE = Path(__file__).parents[2] / "examples/desk.toml"
DESK = cs.load(FILE)
FORMAT_1 = Path(__file__).with_name("format-1.csv")


def small(path, scenario=DESK, **options):
    vary = {"restitution": [0.9, 1, 1.5]}
    return cs.sweep(scenario, vary, path=path, **{"outcomes": ["energy_left", "impacts"]} | options)


def large(path, **options):
    vary = {"duration": [1], "restitution": "0.9:1:6000"}
    return cs.sweep(DESK, vary, outcomes=["final"], path=path, **options)


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_for_rows(path):
    for _ in range(60_000):
        if lines_in(path) > 100:
            return
        time.sleep(0.002)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "sweep.csv"
    large(path, workers=1)
    return path.read_bytes()


def test_a_file_of_format_1_resumes(tmp_path):
    path = tmp_path / "sweep.csv"
    path.write_bytes(FORMAT_1.read_bytes())
    sweep = small(path)
    assert sweep.record.resumed == 3
    assert sweep["impacts"] == pytest.approx([140, 72, np.nan], nan_ok=True)


def test_a_file_that_ends_anywhere_resumes(tmp_path):
    small(path := tmp_path / "sweep.csv")
    data = path.read_bytes()
    for end in range(data.index(b"\n"), len(data), 3):
        path.write_bytes(data[:end])
        assert small(path, workers=1).record.resumed >= data[:end].count(b"\n") - 1
        assert path.read_bytes() == data


def test_a_spreadsheet_may_change_the_dialect_but_not_a_digit(tmp_path):
    small(path := tmp_path / "sweep.csv")
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    rows = [[cell.replace(".", ",") for cell in row[:-3]] + row[-3:] for row in rows[::-1]]

    def save():
        with path.open("w", encoding="utf-16", newline="") as file:
            csv.writer(file, delimiter=";").writerows([header, *rows])
        return path.read_bytes()

    save()
    assert small(path).record.resumed == 3
    rows[-1][2] = rows[-1][2][:6]
    rounded = save()
    with pytest.raises(cs.InputError, match="line 4 has changed"):
        small(path)
    assert path.read_bytes() == rounded


def test_another_sweep_leaves_the_file_alone(tmp_path):
    small(path := tmp_path / "sweep.csv")
    data = path.read_bytes()
    with pytest.raises(cs.InputError, match="different sweep"):
        small(path, DESK.with_keys({"mass": 0.2}))
    with pytest.raises(cs.InputError, match="other columns"):
        small(path, outcomes=["period"])
    assert path.read_bytes() == data


@pytest.mark.slow
def test_a_killed_sweep_resumes_on_processes_to_the_same_table(tmp_path, whole):
    path = tmp_path / "sweep.csv"
    flags = "--vary duration=1 --vary restitution=0.9:1:6000 --outcomes final --workers 2 --out"
    command = [sys.executable, "-m", "cradle_sym", "sweep", FILE, *flags.split(), tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        wait_for_rows(path)
        process.kill()
    path.write_bytes(path.read_bytes()[:-30])  # as if in the middle of a line
    kept = lines_in(path) - 1
    assert 0 < kept < 5999
    assert large(path, workers=2).record.resumed == kept
    assert path.read_bytes() == whole


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_table(tmp_path, whole):
    distributed = pytest.importorskip("distributed")
    path, rows_at_the_loss = tmp_path / "sweep.csv", []
    quiet = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    quiet["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **quiet) as cluster:
        nanny = cluster.workers[0]

        def end_a_worker():
            import psutil

            wait_for_rows(path)
            psutil.Process(nanny.pid).kill()
            rows_at_the_loss.append(lines_in(path))

        (ending := threading.Thread(target=end_a_worker)).start()
        large(path, scheduler=cluster.scheduler_address)
        ending.join()
    assert 1 < rows_at_the_loss[0] < 6000
    assert path.read_bytes() == whole
