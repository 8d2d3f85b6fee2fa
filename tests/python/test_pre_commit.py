"""The hooks of `.pre-commit-hooks.yaml`, run by pre-commit at real commits."""

import json
import sys

import pytest
from sandbox import ROOT, Sandbox

MACROS = r"\newcommand{\twice}[1]{2 \cdot #1}"


@pytest.fixture
def notes(sandbox: Sandbox, tmp_path_factory: pytest.TempPathFactory) -> Sandbox:
    hooks = Sandbox(tmp_path_factory.mktemp("hooks"))
    hooks.git("init")
    revision = hooks.commit(".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
    settings = {"repos": [{"repo": str(hooks.folder), "rev": revision, "hooks": [{"id": "deriv-installed"}]}]}
    sandbox.git("init")
    sandbox.commit(".pre-commit-config.yaml", json.dumps(settings))
    sandbox.commit("style.sty", MACROS)
    sandbox.commit("a.tex", r"\[ 5 + 5 = \twice{5} \]")
    sandbox.run(sys.executable, "-m", "pre_commit", "install").check_returncode()
    return sandbox


@pytest.mark.parametrize(
    ("name", "text", "code", "message"),
    [
        ("b.md", "$$5 + 5 = 11$$", 1, "b.md:1"),
        ("style.sty", MACROS.replace("2", "3"), 1, "a.tex:1"),
        ("dump.txt", "\0", 0, "binary file"),
        ("script.py", "x = 1", 0, "no notes to check"),
    ],
)
def test_a_commit_is_stopped_only_for_its_own_mistakes(
    notes: Sandbox, name: str, text: str, code: int, message: str
) -> None:
    notes.write(name, text)
    notes.git("add", name)
    commit = notes.run("git", "commit", "--message", "Change")
    assert commit.returncode == code, commit.stderr
    assert message in commit.stderr
