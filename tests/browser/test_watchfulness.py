"""The other tests here rely on the fixture to notice what goes wrong in a page."""


def test_errors_and_requests_for_other_files_are_noticed(visit, faults, tmp_path):
    (tmp_path / "other.css").write_text("p { color: red }")
    (tmp_path / "page.html").write_text(
        '<link rel="stylesheet" href="other.css">'
        '<script>console.error("logged"); console.error("known"); throw Error("thrown")</script>'
    )
    visit(tmp_path / "page.html", expected=["known", "ERR_FAILED"]).evaluate("0")
    found = sorted(fault.split()[0] for fault in faults)
    faults.clear()
    assert found == ["a", "logged", "thrown"]
