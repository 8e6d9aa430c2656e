"""The browser's player with its film, in HTML that needs nothing else."""

import json
import uuid
from pathlib import Path
from typing import Any

from cradle_sym.language import choose
from cradle_sym.scripts import bundle

PLAYER_FOLDER = Path(__file__).with_name("browser")
_PAGE_STYLE = """
body { max-width: 72rem; margin: 0 auto; padding: 0.5rem 0.75rem; background: white; }
body { --csp-tallest: max(12rem, 100svh - 19rem); }
"""


def web_page(film: dict[str, Any], lang: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="{choose(lang, "en", "zh-Hans")}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{choose(lang, "Animation", "动画")}</title>
<link rel="icon" href="data:,">
<style>{_PAGE_STYLE}</style>
</head>
<body>
{_player("player", {"film": film, "lang": lang, "keys": "page"})}
</body>
</html>
"""


def notebook_output(film: dict[str, Any], lang: str) -> str:
    """A notebook has keys of its own, so the player takes them only when it is pointed at."""
    return _player(f"player-{uuid.uuid4().hex}", {"film": film, "lang": lang, "keys": "near"})


def _player(name: str, options: dict[str, Any]) -> str:
    data = json.dumps(options, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    without_script = choose(
        options["lang"],
        "This animation needs JavaScript. A notebook must be trusted, or its cell run again.",
        "此动画需要 JavaScript。在笔记本中，请信任该笔记本，或重新运行此单元格。",
    )
    # A notebook may show one output in several places.
    return f"""<style>{(PLAYER_FOLDER / "player.css").read_text("utf-8")}</style>
<div class="{name}"><p>{without_script}</p></div>
<script>{{
const {{ Player }} = {bundle(PLAYER_FOLDER / "player.js")};
const options = {data};
for (const place of document.querySelectorAll(".{name}")) {{
  place.player ??= new Player(place, options);
}}
}}</script>"""
