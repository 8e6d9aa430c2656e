import pytest
from matplotlib.figure import Figure

import cradle_sym as cs
from cradle_sym.figures.image_files import save_figure


@pytest.mark.parametrize(
    ("name", "magic"), [("a.png", b"\x89PNG"), ("图 1.SVG", b"<?xml"), ("new/a.pdf", b"%PDF")]
)
def test_the_ending_picks_the_format(tmp_path, name, magic):
    save_figure(Figure(), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(magic)


@pytest.mark.parametrize("name", ["figure", "figure.docx"])
def test_an_unknown_ending_is_refused(tmp_path, name):
    with pytest.raises(cs.InputError, match=r"\.png, \.svg, \.pdf"):
        save_figure(Figure(), tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_drawing_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.svg"
    path.write_bytes(b"old")
    figure = Figure()
    figure.text(0, 0, r"$\frac$")
    with pytest.raises(ValueError, match="frac"):
        save_figure(figure, path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"
