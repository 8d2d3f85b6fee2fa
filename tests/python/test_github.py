"""What GitHub is given: SARIF, annotations and the workflow that users copy."""

import json
import re
import subprocess
from typing import Any

import yaml
from sandbox import ROOT, Sandbox

WORKFLOW = (ROOT / "docs/check-notes.yml").read_text()
MOST_ANNOTATIONS = 10
LONGEST_DESCRIPTION = 1024


def slips(numbers: range) -> str:
    return "".join(f"# Sum {number}\nx + {number} = x\n" for number in numbers)


def annotations(log: str) -> list[tuple[str, str]]:
    return re.findall(r"^::(\w+) file=([^,]+),", log, re.MULTILINE)


def sarif(sandbox: Sandbox, *options: str) -> Any:
    return json.loads(sandbox.report("sarif", *options))["runs"][0]


def line_hashes(sandbox: Sandbox, text: str) -> list[str]:
    sandbox.write("a.deriv", text)
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in sarif(sandbox)["results"]]


def run_workflow(sandbox: Sandbox, base: str) -> subprocess.CompletedProcess[str]:
    return sandbox.run("bash", "-e", "-c", yaml.safe_load(WORKFLOW)["jobs"]["deriv"]["steps"][-1]["run"], BASE=base)


def test_sarif_has_all_that_code_scanning_requires(sandbox: Sandbox) -> None:
    sandbox.write("a.deriv", "x + 1 = x\n# Unclosed\n(x = 1\n# Needless\n1 + 1 = 2 % deriv: skip\n")
    sandbox.write("b.md", "We have $2 + 2 = 5$ pears.\n\n$$\\sqrt{x^2} + 1 = x + 1$$\n\n$$1 + \\oint_C F = 2$$\n")
    run = sarif(sandbox, "--strict", "--deny", "conditional")
    rules = run["tool"]["driver"]["rules"]
    assert {result["ruleId"] for result in run["results"]} == {rule["id"] for rule in rules}
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) < len(rule["fullDescription"]["text"]) <= LONGEST_DESCRIPTION
        assert rule["help"]["text"]
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        assert result["message"]["text"] and place["artifactLocation"]["uri"]
        assert place["region"].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
        assert re.fullmatch(r"[0-9a-f]+:\d+", result["partialFingerprints"]["primaryLocationLineHash"])


def test_an_alert_keeps_its_hash_when_its_line_moves(sandbox: Sandbox) -> None:
    hashes = line_hashes(sandbox, slips(range(1, 3)))
    assert len(set(hashes)) == 2
    assert line_hashes(sandbox, "% A remark\n\n" + slips(range(1, 3))) == hashes
    assert line_hashes(sandbox, slips(range(1, 3)).replace("\n", " \r\n")) == hashes


def test_a_hash_is_the_polynomial_of_the_upload_action(sandbox: Sandbox) -> None:
    units = [*map(ord, "α+1=α\n"), 0xFFFF]
    expected = sum(unit * 37 ** (99 - place) for place, unit in enumerate(units)) % 2**64
    assert line_hashes(sandbox, "α + 1 = α\n") == [f"{expected:x}:1"]


def test_old_failures_take_no_annotation_from_new_ones(sandbox: Sandbox) -> None:
    sandbox.git("init")
    sandbox.commit("a.deriv", slips(range(1, MOST_ANNOTATIONS + 2)))
    sandbox.write("z.md", "We have $2 + 2 = 5$ pears.\n")
    log = sandbox.report("github", "--all", "--since", "HEAD")
    assert annotations(log) == [("warning", "z.md")] + [("notice", "a.deriv")] * (MOST_ANNOTATIONS + 1)
    assert "the others are in this log" in log


def test_the_workflow_uses_nothing_that_a_fork_lacks() -> None:
    assert not re.search(r"\b(vars|secrets)\.", WORKFLOW)
    assert yaml.safe_load(WORKFLOW)["permissions"] == {"contents": "read"}


def test_a_pull_request_answers_for_its_own_slips_alone(sandbox: Sandbox) -> None:
    sandbox.git("init", "--initial-branch", "main")
    sandbox.commit("a.deriv", slips(range(1, 20)))
    sandbox.git("switch", "--create", "fork")
    sandbox.commit("z.deriv", slips(range(30, 31)))
    sandbox.git("switch", "main")
    sandbox.commit("b.deriv", slips(range(40, 42)))
    sandbox.git("switch", "--detach")
    sandbox.git("merge", "--no-ff", "--no-edit", "fork")
    [base] = re.findall(r"'pull_request' && '([^']+)'", WORKFLOW)
    result = run_workflow(sandbox, base)
    assert (result.returncode, annotations(result.stdout)) == (1, [("error", "z.deriv")])


def test_a_push_is_compared_with_the_commit_before_if_there_is_one(sandbox: Sandbox) -> None:
    sandbox.git("init")
    before = sandbox.commit("a.deriv", slips(range(1, 2)))
    sandbox.commit("b.deriv", "x + x = 2x\n")
    result = run_workflow(sandbox, before)
    assert (result.returncode, annotations(result.stdout)) == (0, [])
    for missing in ["0" * 40, ""]:
        result = run_workflow(sandbox, missing)
        assert (result.returncode, annotations(result.stdout)) == (1, [("error", "a.deriv")])
