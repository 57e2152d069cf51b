"""The example autograder works in a default container, laid out as Gradescope lays out its own."""

import json
import shutil

from conftest import container
from workspace import ROOT


def test_the_autograder_writes_results(kit, tmp_path):
    shutil.copytree(ROOT / "examples/gradescope", tmp_path / "source")
    shutil.copy(kit / "turnwire", tmp_path / "source")
    shutil.copytree(ROOT / "examples/class/bob", tmp_path / "submission")
    (tmp_path / "results").mkdir()
    tmp_path.chmod(0o755)

    options = [f"--volume={tmp_path}:/autograder", "--tmpfs=/usr/local/bin:exec"]
    with container(kit, *options) as machine:
        for script in ["setup.sh", "run_autograder"]:
            ran = machine.run("bash", f"/autograder/source/{script}")
            assert ran.returncode == 0, ran.stderr
    assert "confined by Landlock" in ran.stderr

    results = json.loads((tmp_path / "results/results.json").read_text())
    tests = {test["name"]: test for test in results["tests"]}
    assert results["score"] == round(sum(test["score"] for test in tests.values()), 2)
    assert sum(test["max_score"] for test in tests.values()) == 100
    assert (tests["Builds"]["score"], tests["Plays whole games"]["score"]) == (10, 0)
    assert "FAIL" in tests["Keeps each rule"]["output"]
    assert results["leaderboard"][0] == {"name": "Score", "value": results["score"]}
