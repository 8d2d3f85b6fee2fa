"""The licence notice keeps up with the dependencies."""

import re
import subprocess
import tomllib

from sandbox import ROOT

NOTICE = (ROOT / "packaging/licenses/CRATES.md").read_text(encoding="utf-8")


def test_the_notice_lists_every_crate_in_the_executable() -> None:
    command = ["cargo", "tree", "--locked", "--edges", "normal", "--prefix", "none"]
    linked = set(re.findall(r"^(\S+) v(\S+)", subprocess.check_output(command, cwd=ROOT, text=True), re.MULTILINE))
    listed = set(re.findall(r"^- (\S+) ([^\s,]+)", NOTICE, re.MULTILINE))
    assert linked
    assert linked - listed == set(), "run scripts/list-licenses"


def test_the_wheel_names_every_licence_of_the_notice() -> None:
    expression = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["license"]
    licences = set(re.findall(r"^\| `(\S+)` \|", NOTICE, re.MULTILINE))
    assert licences
    assert licences <= set(expression.split(" AND "))
