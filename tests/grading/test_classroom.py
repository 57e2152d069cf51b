"""The example workflow for GitHub Classroom is valid, and its grading step works."""

import base64
import json
import os
import shutil
import subprocess

import pytest
import yaml
from made_up_class import ROOT
from workspace import TURNWIRE

WORKFLOW = ROOT / "examples/classroom/classroom.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflow():
    subprocess.run(["actionlint", WORKFLOW], check=True)


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_grading_step_gives_the_reporter_its_json(tmp_path):
    [job] = yaml.safe_load(WORKFLOW.read_text())["jobs"].values()
    [script] = [step["run"] for step in job["steps"] if step.get("id") == "grade"]
    repository = shutil.copytree(ROOT / "examples/class/bob", tmp_path / "repository")
    variables = {
        "PATH": f"{TURNWIRE.parent}:{os.environ['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
    }
    subprocess.run(["bash", "-ec", script], cwd=repository, env=variables, check=True)

    encoded = (tmp_path / "output").read_text().removeprefix("result=")
    result = json.loads(base64.b64decode(encoded))
    assert (result["status"], result["max_score"]) == ("fail", 100)
    assert result["tests"][0] == {"name": "Builds", "status": "pass", "score": 10, "message": "yes"}
