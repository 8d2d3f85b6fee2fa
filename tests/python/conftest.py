"""The executable in a temporary folder, and a Chromium that has no mathematics font."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import Browser, Page, sync_playwright
from sandbox import Sandbox


@pytest.fixture
def sandbox(tmp_path: Path) -> Sandbox:
    return Sandbox(tmp_path)


def text_fonts_only(folder: Path) -> Path:
    """Settings for fontconfig under which the system has a few text fonts, none of them with a MATH table."""
    aliases = ""
    for number, pattern in enumerate(["system-ui", "system-ui:bold", "monospace"]):
        font = TTFont(subprocess.check_output(["fc-match", "--format=%{file}", pattern], text=True), fontNumber=0)
        if "MATH" in font:
            del font["MATH"]
        font.save(folder / f"{number}.ttf")
        family = font["name"].getBestFamilyName()
        aliases += f"<alias><family>{pattern}</family><prefer><family>{family}</family></prefer></alias>"
    settings = folder / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{folder}</cachedir>{aliases}</fontconfig>")
    return settings


@pytest.fixture(scope="session")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    if sys.platform != "linux":
        pytest.skip("only on Linux can the fonts of the system be hidden from Chromium")
    chromium = shutil.which("chromium")
    assert chromium, "Chromium is missing: run `scripts/setup --tests`"
    fonts = text_fonts_only(tmp_path_factory.mktemp("fonts"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, env={**os.environ, "FONTCONFIG_FILE": str(fonts)})


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A tab that must load nothing but the page itself, and must log no complaint."""
    complaints: list[str] = []
    tab = browser.new_page()
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("request", lambda request: None if request.is_navigation_request() else complaints.append(request.url))
    yield tab
    tab.close()
    assert complaints == []
