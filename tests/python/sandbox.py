"""A temporary folder in which deriv and git run, cut off from the settings of whoever runs the tests."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DERIV = Path(os.environ.get("DERIV", ROOT / "target/release/deriv")).resolve()


@dataclass(frozen=True)
class Sandbox:
    folder: Path

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, encoding="utf-8", newline="")
        return path

    def run(self, *command: str, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = {
            "PATH": f"{DERIV.parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.folder),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "test",
            "GIT_COMMITTER_NAME": "test",
            "EMAIL": "test@example.org",
            **variables,
        }
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8", check=False
        )

    def report(self, form: str, *options: str) -> str:
        return self.run(str(DERIV), "check", "--format", form, *options).stdout

    def git(self, *arguments: str) -> str:
        result = self.run("git", *arguments)
        result.check_returncode()
        return result.stdout.strip()

    def commit(self, name: str, text: str) -> str:
        self.write(name, text)
        self.git("add", name)
        self.git("commit", "--message", f"Change {name}")
        return self.git("rev-parse", "HEAD")
