"""The outside programs that make PDF and Word files. They run without a shell."""

import re
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

from cradle_sym.documents.latex import needs_xelatex
from cradle_sym.errors import CradleError, InputError

_SECONDS = 300
_ELSEWHERE = "MacTeX on macOS, MiKTeX on Windows"
_REMEDIES = {
    "pdflatex": f"Install TeX (apt install texlive-latex-base; {_ELSEWHERE})",
    "xelatex": f"Install XeTeX (apt install texlive-xetex texlive-lang-chinese; {_ELSEWHERE})",
    "ctex": "Install it (apt install texlive-lang-chinese, or tlmgr install ctex fandol)",
    "pandoc": "Install it (apt install pandoc, brew install pandoc or winget install pandoc)",
}


def require(program: str, purpose: str) -> str:
    """The program's path. If it is missing, the error says how to get it."""
    if path := shutil.which(program):
        return path
    raise _missing(program, purpose)


def require_tex(unicode: bool) -> str:
    """The engine for Latin text, or for Chinese and other scripts."""
    if not unicode:
        return require("pdflatex", "a PDF")
    purpose = "a PDF with Chinese or other non-Latin text"
    engine = require("xelatex", purpose)
    finder = shutil.which("kpsewhich")
    installs_on_demand = shutil.which("miktex")
    if finder and not installs_on_demand and not run([finder, "ctex.sty"]).stdout.strip():
        raise _missing("ctex", purpose)
    return engine


def run(command: list[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CradleError(f"{Path(command[0]).stem} did not finish: {error}") from error


def typeset(source: str, images: Mapping[str, bytes]) -> bytes:
    """The PDF of a whole LaTeX file. `images` are the files that it includes."""
    engine = require_tex(needs_xelatex(source))
    command = [engine, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = _filled(scratch, {"page.tex": source.encode(), **images})
        listing, contents = folder / "page.toc", b""
        for _ in range(4):  # the contents, and the widths of a long table, take further passes
            result, before = run(command, folder), contents
            contents = listing.read_bytes() if listing.exists() else b""
            settled = contents == before and "widths have changed" not in result.stdout
            if result.returncode or settled:
                break
        if result.returncode or not (folder / "page.pdf").exists():
            reasons = re.findall(r"^! ?(.*)", result.stdout, re.MULTILINE)
            reason = reasons[0] if reasons else (result.stderr or result.stdout).strip()[-300:]
            raise CradleError(
                f"{Path(engine).stem} failed: {reason} Save as .tex and compile that to see more."
            )
        _warn_of_losses((folder / "page.log").read_text(encoding="utf-8", errors="replace"))
        return (folder / "page.pdf").read_bytes()


def pandoc(markdown: str, images: Mapping[str, bytes], reference: bytes) -> bytes:
    """The Word file of a text in pandoc's Markdown, with the page and styles of `reference`."""
    reader = "markdown-raw_html-raw_tex-raw_attribute-yaml_metadata_block-citations-smart"
    reader += "-fancy_lists-example_lists-header_attributes-latex_macros"
    command = [require("pandoc", "a .docx file"), "-f", reader, "-o", "page.docx", "page.md"]
    command += ["--reference-doc", "styles.docx"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = _filled(
            scratch, {"page.md": markdown.encode(), "styles.docx": reference, **images}
        )
        result = run(command, folder)
        if result.returncode or "Could not convert TeX math" in result.stderr:
            reason = " ".join(result.stderr.split())[:400]
            raise CradleError(f"pandoc failed: {reason} Update pandoc, or save as .html.")
        return (folder / "page.docx").read_bytes()


def _missing(name: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs {name}, which was not found. {_REMEDIES[name]}, "
        "or save as .html, .md or .tex, which need no program."
    )


def _filled(scratch: str, files: Mapping[str, bytes]) -> Path:
    for name, content in files.items():
        Path(scratch, name).write_bytes(content)
    return Path(scratch)


def _warn_of_losses(log: str) -> None:
    """TeX drops a character that its font lacks, and lets a line run off the page."""
    if lost := dict.fromkeys(re.findall(r"Missing character: There is no (\S+)", log)):
        message = f"the PDF's fonts lack {' '.join(lost)}. Save as .html or .docx to keep them."
        warnings.warn(message, stacklevel=2)
    if any(float(size) > 40 for size in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log)):
        message = "a line of the PDF runs over the margin. Shorten its longest name or formula."
        warnings.warn(message, stacklevel=2)
