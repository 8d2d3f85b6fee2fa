#!/usr/bin/env python3
"""Times deriv as a whole process, on generated inputs and on derivations/, and prints Markdown tables.

Every time is a median. Peak memory comes from GNU time, and is left out where that is not installed.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
GNU_TIME = Path("/usr/bin/time")
SECONDS_FOR_A_FIGURE = 0.3
LEAST_RUNS, MOST_RUNS = 3, 51
STEPS_OF_A_KIND = 50

# `@` stands for a number that differs from step to step, so that no verdict can be reused.
TRUE_STEPS = {
    "algebra": r"\frac{(x + @)^3 - x^3}{@} = 3x^2 + 3 \cdot @ x + @^2",
    "functions": r"\ln \Gamma(x^2 + @ + 1) - \ln \Gamma(x^2 + @) = \ln(x^2 + @)",
    "derivatives": r"\frac{d}{dx} \left(x^2 \sin(@ x)\right) = 2x \sin(@ x) + @ x^2 \cos(@ x)",
    "integrals in closed form": r"\int_0^\infty t^2 e^{-@ t} \, dt = \frac{2}{@^3}",
    "rational integrals": r"\int_0^1 \frac{dt}{@^2 + t^2} = \frac{1}{@} \arctan \frac{1}{@}",
    "finite sums": r"\sum_{n=1}^N (x_n - @)^2 = \sum_{n=1}^N x_n^2 - 2 \cdot @ \sum_{n=1}^N x_n + @^2 N",
    "series": r"\sum_{k=1}^\infty \frac{1}{k \cdot @^k} = -\ln\left(1 - \frac{1}{@}\right)",
    "limits": r"\lim_{t \to 0} \frac{1 - \cos(@ a t)}{t^2} = \frac{@^2 a^2}{2}",
    "matrices": r"(\mathbf{A} + @ \mathbf{I})^{-1} \mathbf{A} = \mathbf{I} - @ (\mathbf{A} + @ \mathbf{I})^{-1}",
    "probability": r"\int_{-\infty}^\infty t^2 \mathcal{N}(t \mid \mu, @) \, dt = \mu^2 + @",
    "inequalities": r"e^x + @ \ge x + 1 + @",
    "equivalences": r"x^2 = @^2 \iff x = \pm @",
}
FALSE_STEPS = {
    "broken algebra, with the search for a fix": r"(x + @ y)^2 = x^2 - 2 \cdot @ x y + @^2 y^2",
    "broken integrals, with the search for a fix": r"\int_0^1 \frac{dt}{@^2 + t^2} = \frac{2}{@} \arctan \frac{1}{@}",
}


@dataclass(frozen=True)
class Bench:
    """The executable, and a scratch folder in which it runs."""

    deriv: Path
    folder: Path

    def write(self, name: str, text: str) -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return name

    def run(self, arguments: Sequence[str], wrapper: Sequence[str] = ()) -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run([*wrapper, self.deriv, *arguments], cwd=self.folder, capture_output=True, check=False)
        if result.returncode not in (0, 1, 3):
            raise SystemExit(f"deriv {' '.join(arguments)} failed: {(result.stderr or result.stdout).decode()}")
        return result

    def milliseconds(self, *arguments: str) -> float:
        return median_milliseconds(lambda: self.run(arguments))

    def peak_kilobytes(self, path: str) -> int:
        # The peak of a direct child would count this interpreter's memory, which the child starts with.
        return int(self.run(["check", path], [str(GNU_TIME), "-f", "%M"]).stderr.split()[-1])

    def verdicts(self, path: str) -> list[str]:
        files = json.loads(self.run(["check", "--format", "json", path]).stdout)["files"]
        return [step["verdict"] for file in files for step in file["steps"]]

    def git(self, *arguments: str) -> None:
        settings = ["user.name=Benchmark", "user.email=benchmark@example.com", "commit.gpgsign=false"]
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(["git", *options, *arguments], cwd=self.folder, capture_output=True, check=True)


class Editor:
    """A client of the language server with one open file, to which it adds a formula."""

    def __init__(self, server: subprocess.Popen[bytes], path: Path) -> None:
        assert server.stdin and server.stdout
        self.requests, self.answers = server.stdin, server.stdout
        self.uri, self.text, self.version = path.as_uri(), path.read_text(encoding="utf-8"), 0
        self.send("initialize", {"capabilities": {}}, id=1)
        self.receive()
        self.send("initialized", {})
        document = {"uri": self.uri, "languageId": "markdown", "version": 0, "text": self.text}
        self.send("textDocument/didOpen", {"textDocument": document})
        self.await_diagnostics()

    def edit(self) -> None:
        """Changes a digit of that formula, so that the last section must be checked again."""
        self.version += 1
        text = f"{self.text}\n\n$$x + {10 + self.version} = x + 10$$\n"
        document = {"uri": self.uri, "version": self.version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        self.await_diagnostics()

    def close(self) -> None:
        self.send("shutdown", None, id=2)
        self.receive()
        self.send("exit", None)

    def await_diagnostics(self) -> None:
        while self.receive().get("params", {}).get("version") != self.version:
            pass

    def send(self, method: str, parameters: object, **fields: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **fields}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        length = int(self.answers.readline().split(b":")[1])
        self.answers.readline()
        return json.loads(self.answers.read(length))


def median_milliseconds(action: Callable[[], object]) -> float:
    seconds: list[float] = []
    while len(seconds) < LEAST_RUNS or (len(seconds) < MOST_RUNS and sum(seconds) < SECONDS_FOR_A_FIGURE):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def copies(pattern: str, count: int, first: int = 2) -> str:
    return "".join(pattern.replace("@", str(number)) for number in range(first, first + count))


def note(sections: int) -> str:
    """Each section has a step of every true kind, and a broken one."""
    steps = [*TRUE_STEPS.values(), next(iter(FALSE_STEPS.values()))]
    return copies("# Section @\n\n" + "".join(f"It follows that\n\n$${step}$$\n\n" for step in steps), sections)


def whole_inputs(bench: Bench, paths: Sequence[Path]) -> Iterator[str]:
    mixed = "".join(f"{step}\n" for kind, step in TRUE_STEPS.items() if kind.startswith(("algebra", "func", "integ")))
    inputs = {
        "One step": bench.write("one.deriv", copies(TRUE_STEPS["algebra"], 1)),
        "Integrals and algebra": bench.write("mixed.deriv", copies(mixed, 5)),
        "`derivations/`": str(ROOT / "derivations"),
        "A long note": bench.write("long.md", note(40)),
        **{f"`{path.name}`": str(path) for path in paths},
    }
    yield "| Input | Steps | 1 thread, ms | 2 threads, ms | Speed-up |\n|---|--:|--:|--:|--:|"
    for name, path in inputs.items():
        one, two = (bench.milliseconds("check", "--jobs", jobs, path) for jobs in "12")
        yield f"| {name} | {len(bench.verdicts(path))} | {one:.1f} | {two:.1f} | {one / two:.2f} |"


def kinds_of_step(bench: Bench) -> Iterator[str]:
    yield f"| Kind of step, {STEPS_OF_A_KIND} in a file, 1 thread | Verdicts | ms a step |\n|---|---|--:|"
    for kind, step in (TRUE_STEPS | FALSE_STEPS).items():
        path = bench.write("kind.deriv", copies(f"# Step @\n{step}\n", STEPS_OF_A_KIND))
        each = bench.milliseconds("check", "--jobs", "1", path) / STEPS_OF_A_KIND
        yield f"| {kind.capitalize()} | {', '.join(sorted(set(bench.verdicts(path))))} | {each:.2f} |"


def interfaces(bench: Bench, paths: Sequence[Path]) -> Iterator[str]:
    path = bench.write("note.md", note(10))
    bench.git("init")
    bench.git("add", path)
    bench.git("commit", "--no-verify", "--message", "Start a note")
    bench.write(path, note(11))
    bench.git("add", path)
    yield f"| Interface, on a note of {len(bench.verdicts(path))} steps | ms |\n|---|--:|"
    commands = ["check", "check --staged", "check --since HEAD", "check --format html"]
    for command in [*(f"{command} {path}" for command in commands), f"explain {path}:5"]:
        yield f"| `{command}` | {bench.milliseconds(*command.split()):.1f} |"
    for file in [bench.folder / path, *filter(Path.is_file, paths)]:
        with subprocess.Popen([bench.deriv, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            editor = Editor(server, file)
            yield f"| `lsp`, from an edit of `{file.name}` to diagnostics | {median_milliseconds(editor.edit):.1f} |"
            editor.close()


def scaling(bench: Bench) -> Iterator[str]:
    step = f"# Step @\n{TRUE_STEPS['algebra']}\n"

    def files(count: int) -> str:
        for index in range(count):
            bench.write(f"files-{count}/{index}.deriv", copies(step, 3, first=2 + index))
        return f"files-{count}"

    inputs: dict[str, Callable[[int], str]] = {
        "Steps": lambda count: bench.write("steps.deriv", copies(step, count)),
        "Files": files,
        "Length of one chain": lambda count: bench.write(
            "chain.deriv", "x^2\n" + copies("= (x - @)(x + @) + @^2\n", count)
        ),
        "Definitions in one note": lambda count: bench.write(
            "definitions.md", copies("Let $c_{@} = x + @$. Then\n\n$$c_{@}^2 = x^2 + 2 \\cdot @ x + @^2$$\n\n", count)
        ),
    }
    yield "| From 300 to 3,000 | ms before | ms after | Time ratio | Memory ratio |\n|---|--:|--:|--:|--:|"
    for name, write in inputs.items():
        times, peaks = [], []
        for count in (300, 3000):
            path = write(count)
            times.append(bench.milliseconds("check", path))
            peaks += [bench.peak_kilobytes(path)] if GNU_TIME.exists() else []
        memory = f"{peaks[1] / peaks[0]:.1f}" if peaks else ""
        yield f"| {name} | {times[0]:.1f} | {times[1]:.1f} | {times[1] / times[0]:.1f} | {memory} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="more files and folders to time")
    parser.add_argument("--deriv", type=Path, default=ROOT / "target/release/deriv", help="the executable")
    arguments = parser.parse_args()
    paths = [path.resolve() for path in arguments.paths]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.deriv.resolve(), Path(folder))
        for table in (whole_inputs(bench, paths), kinds_of_step(bench), interfaces(bench, paths), scaling(bench)):
            print(*table, sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
