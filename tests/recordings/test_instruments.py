"""Files laid out as Tracker, Logger Pro, phyphox and spreadsheets export them."""

import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cradle_sym.errors import InputError
from cradle_sym.recordings.swing import read_swing

GYROSCOPE = ["Time (s)", *(f"Gyroscope {axis} (rad/s)" for axis in "xyz"), "Absolute (rad/s)"]


LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ROOT_LINK = f'<Relationship Id="r" Target="xl/workbook.xml" Type="{LINKS}/officeDocument"/>'


def said(sentences):
    return " ".join(sentence.en for sentence in sentences)


def gyroscope(true):
    return true.t, -0.6 * true.omega, 0 * true.omega, 0.8 * true.omega, abs(true.omega)


@pytest.mark.parametrize("separator", "\t,; ")
@pytest.mark.parametrize("comma", [False, True])
def test_tracker(separator, comma, write, true):
    head = f"{separator}mass A{separator * 2}\nt{separator}x{separator}y{separator}\n"

    def lose(rows):
        time = rows[5][: len("1.666667E-01")]
        return [*rows[:5], time + separator * 2, *rows[6:]]

    row = separator.join(["{:.6E}"] * 3)
    swing = read_swing(write(head, row, true.t, true.x, true.y, comma=comma, edit=lose))
    assert_allclose(swing.t, np.delete(true.t, 5), atol=1e-6)
    assert_allclose(swing.values, np.delete(true.theta, 5), atol=1e-5)
    assert "(0.3000, 1.1000)" in said(swing.reading)


@pytest.mark.parametrize("step", [2, 3, 5])
def test_tracker_marks_only_some_frames(step, write, true):
    def thin(rows):
        return [row if i % step == 1 else row.split(",")[0] + ",," for i, row in enumerate(rows)]

    swing = read_swing(write(",mass A,,\nt,x,y,\n", "{},{},{}", true.t, true.x, true.y, edit=thin))
    assert_allclose(swing.values, true.theta[1::step], atol=1e-8)


def test_tracker_with_two_tracks(write, true):
    head = "#multi:\n\tmass A\t\tmass B\t\t\nt\tx\ty\tx\ty\t\n"
    path = write(head, "{}\t{}\t{}\t{}\t{}", true.t, true.x, true.y, -true.x, true.y)
    with pytest.raises(InputError, match='--columns 1,2,3.*4 "mass B: x"'):
        read_swing(path)
    with pytest.raises(InputError, match="'x' in --columns fits columns 2 and 4"):
        read_swing(path, columns="t,x,y")
    assert_allclose(read_swing(path, columns="t,mass b x,5").values, -true.theta, atol=1e-8)


def test_trackers_angle_is_used_only_if_the_origin_is_the_pivot(write, true):
    def read(x, y):
        polar = np.degrees(np.arctan2(y, x))
        columns = true.t, x, y, polar, polar, np.degrees(true.omega)
        return read_swing(write("mass_A\nt,x,y,θr,θ,ω\n", "{},{},{},{},{},{}", *columns))

    swing = read(true.x - 0.3, true.y - 1.1)
    assert_allclose(swing.values, true.theta - np.pi / 2)
    assert '"x", "y"' in swing.reading[-1].en and not swing.warnings
    swing = read(true.x - 0.3, true.y - 1.2)
    assert_allclose(swing.values, true.theta, atol=1e-8)
    assert "disagrees with x and y" in said(swing.warnings)


def test_logger_pro_csv(write, true):
    names = ["Time (s)", "Angle (rad)", "Velocity (rad/s)", "Acceleration (rad/s²)"]
    head = ",".join(f'"Latest: {name}"' for name in names) + "\n"
    path = write(head, "{},{},{},{}", true.t, true.theta, true.omega, -12 * true.theta)
    assert_allclose(read_swing(path).values, true.theta)
    swing = read_swing(path, columns="time,velocity")
    assert swing.rate
    assert_allclose(swing.values, true.omega)


def test_logger_pro_runs_side_by_side(write, true):
    head = ",".join(f'"Run {i}: Time (s)","Run {i}: Angle (°)"' for i in (1, 2)) + "\n"
    path = write(head, "{},{},{},{}", true.t, true.deg, 2 * true.t, true.deg / 2)
    with pytest.raises(InputError, match="--columns 1,2.*Run 2: Angle"):
        read_swing(path)
    swing = read_swing(path, columns="Run 2: Angle")
    assert_allclose([swing.t, swing.values], [2 * true.t, true.theta / 2])


def test_vernier_text(write, true):
    def head(run, unit):
        return (
            f"Vernier Format 2\nswing.cmbl 3/4/2024 10:15:02 .\n{run}\n"
            f"Time\tAngle\tVelocity\nt\tA\tv\ns\t{unit}\t{unit}/s\n\n"
        )

    first = write(head("Run 1", "°"), "{}\t{}\t{}", true.t, true.theta, true.omega, name="1.txt")
    assert_allclose(read_swing(first).values, np.radians(true.theta))
    both = write(first.read_text("utf-8") + head("Latest", "rad"), "{}\t{}\t0", true.t, true.theta)
    with pytest.raises(InputError, match='"Run 1" and "Latest".*--sheet'):
        read_swing(both)
    assert_allclose(read_swing(both, sheet="latest").values, true.theta)


@pytest.mark.parametrize(
    ("separator", "comma"), [(",", False), ("\t", False), (";", False), ("\t", True), (";", True)]
)
def test_phyphox(separator, comma, write, true):
    head = separator.join(f'"{name}"' for name in GYROSCOPE) + "\n"
    path = write(head, separator.join(["{:.9E}"] * 5), *gyroscope(true), comma=comma)
    swing = read_swing(path)
    assert swing.rate and not swing.warnings
    assert_allclose(swing.values, true.omega, atol=1e-8)
    assert "(-0.600, 0.000, 0.800)" in said(swing.reading)
    assert_allclose(read_swing(path, columns="t,z").values, 0.8 * true.omega, atol=1e-8)
    assert read_swing(path, columns="t,absolute").rate


def test_phyphox_zip(write, true, tmp_path):
    raw = write(",".join(GYROSCOPE) + "\n", "{},{},{},{},{}", *gyroscope(true))
    other = write("Time shift (s),Autocorrelation\n", "{},{}", true.t, true.theta, name="a.csv")
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(other, "Autocorrelation.csv")
        archive.write(raw, "Raw Data.csv")
        archive.writestr("meta/device.csv", '"property","value"\n"version","1.1"\n')
        archive.writestr("meta/time.csv", "event,experiment time,system time\nSTART,0,1.7E9\n")
    swing = read_swing(tmp_path / "export.zip")
    assert_allclose(swing.values, true.omega, atol=1e-12)
    assert "Raw Data.csv" in said(swing.reading)
    with pytest.raises(InputError, match="--sheet is 'Data'.*Raw Data.csv"):
        read_swing(tmp_path / "export.zip", sheet="Data")


def test_an_accelerometer_is_refused(write, true):
    head = "Time (s)," + ",".join(f"Acceleration {axis} (m/s^2)" for axis in "xyz") + "\n"
    path = write(head, "{},{},{},{}", true.t, true.x, true.y, true.theta)
    with pytest.raises(InputError, match="accelerations.*gyroscope"):
        read_swing(path)
    with pytest.raises(InputError, match="acceleration"):
        read_swing(path, columns="t,x")


def test_a_gyroscope_without_units(write, true):
    path = write("time,x,y,z\n", "{},{},{},{}", *np.array(gyroscope(true)[:4]))
    with pytest.raises(InputError, match="--measured rate"):
        read_swing(path)
    assert read_swing(path, measured="rate").rate
    swing = read_swing(path, angle_unit="°/s")
    assert_allclose(swing.values, np.radians(true.omega), atol=1e-12)


@pytest.mark.parametrize("size", [2, 180 / np.pi])
def test_a_rate_without_a_unit_is_judged_by_the_angle_it_turns(size, true):
    swing = read_swing({"t": true.t, "omega": size * true.omega})
    assert_allclose(swing.values, true.omega * (2 if size == 2 else 1))
    assert "--angle-unit" in said(swing.warnings)


def test_picking_the_phone_up_does_not_choose_the_axis(true):
    jolt = np.where(true.t > 7.7, 15.0, 0)
    swing = read_swing((true.t, true.omega, jolt), angle_unit="rad/s")
    assert_allclose(swing.values[:230], true.omega[:230], atol=1e-3)


@pytest.mark.parametrize(("handled", "resting"), [(100, 0), (100, 300), (0, 2000)])
def test_handling_and_rest_are_no_twist(handled, resting, true):
    random = np.random.default_rng(0)
    hand = 9 * np.sin(np.outer(np.arange(handled), [0.11, 0.23, 0.37]))
    rates = np.vstack([hand, np.outer(true.omega, [0.6, 0.8, 0]), np.zeros((resting, 3))])
    rates += random.normal(0, 0.003, rates.shape)
    swing = read_swing((np.arange(len(rates)) / 30, *rates.T), angle_unit="rad/s")
    assert_allclose(swing.values[handled:][:240], true.omega, atol=0.015)
    assert not swing.warnings


def test_an_angle_that_is_read_as_a_rate_is_warned_of(true):
    swing = read_swing({"t": true.t, "angle (deg)": true.deg}, angle_unit="deg/s")
    assert "against its heading" in said(swing.warnings)
    assert not read_swing({"t": true.t, "rate (deg/s)": true.deg}, angle_unit="deg").warnings


def test_a_twisting_phone_is_warned_of(true):
    swing = read_swing((true.t, true.omega, np.sin(true.t)), angle_unit="rad/s")
    assert "twists" in said(swing.warnings)


def write_workbook(path, sheets):
    """The least that makes an .xlsx file."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    numbers = range(1, len(sheets) + 1)
    entries = (f'<sheet name="{s}" sheetId="{i}" r:id="r{i}"/>' for i, s in enumerate(sheets, 1))
    links = (
        f'<Relationship Id="r{i}" Type="{LINKS}/worksheet" Target="worksheets/sheet{i}.xml"/>'
        for i in numbers
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr("_rels/.rels", f"<Relationships>{ROOT_LINK}</Relationships>")
        book.writestr(
            "xl/workbook.xml", f"<workbook><sheets>{''.join(entries)}</sheets></workbook>"
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels", f"<Relationships>{''.join(links)}</Relationships>"
        )
        for i, rows in enumerate(sheets.values(), 1):
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(
                f"xl/worksheets/sheet{i}.xml",
                f"<worksheet><sheetData>{data}</sheetData></worksheet>",
            )
    return path


def test_workbook(true, tmp_path):
    def sheet(angles):
        return [["单摆实验"], ["时间/s", "角度/°"], *zip(true.t, angles, strict=True)]

    sheets = {"Notes": [["Length", 0.8]], "Empty": [], "One": sheet(true.deg)}
    assert_allclose(read_swing(write_workbook(tmp_path / "a.xlsx", sheets)).values, true.theta)
    path = write_workbook(tmp_path / "b.xlsx", sheets | {"Two": sheet(-true.deg)})
    with pytest.raises(InputError, match='"One" and "Two".*--sheet'):
        read_swing(path)
    assert_allclose(read_swing(path, sheet=4).values, -true.theta)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.trk", b"<?xml ?>", "Tracker project.*Export"),
        ("a.cmbl", b"<Document>", "Vernier project.*Export"),
        ("a.MP4", b"\0\0\0 ftyp", "a video"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b'"t","theta"\n', "no rows of numbers"),
        ("a.csv", b"t,theta\n0,1\n0.1,2\n", "has 2 rows"),
        ("a.csv", bytes(range(256)) * 9, "not a plain text file"),
        ("a.txt", b'{"t": [0, 1, 2]}', "not a table"),
        ("a.xlsx", b"PK\x03\x04 cut short", "cannot read .* Save it again as CSV"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut short", "cannot read .* Save it again as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_swing(tmp_path / name)


def test_size_limits(write, true, tmp_path, monkeypatch):
    monkeypatch.setattr("cradle_sym.recordings.sources.MOST_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read_swing(write("", "{},{}", true.t, true.theta))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "0,0\n" * 1000)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read_swing(tmp_path / "a.zip")
