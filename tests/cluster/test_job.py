"""Tournaments that run as Jobs, and send their games to the arena."""

import json
import re

import pytest
from cluster import CLUSTER, TOKEN, TURNWIRE, eventually, inside, output_of, write_class

ENGINE = "exec-grpc:turnwire strategy santorini --listen {port} --engine"
PLAYERS = [
    *(f"exec:python3 player.py {style} {{port}} 10000" for style in range(14)),
    "exec:python3 player.py thief {port}",
    "exec:java Player.java {port}",
    "exec:node player.mjs {port}",
    "exec:racket player.rkt {port}",
    f"{ENGINE} easy",
    f"{ENGINE} best",
]


@pytest.fixture(scope="module")
def deployment(namespace):
    namespace.deploy()
    return namespace


def standings(file, *flags):
    return json.loads(inside(TURNWIRE, "tournament", file, "--json", *flags))


def test_a_job_of_8_shards_gives_the_standings_of_one_run(deployment, tmp_path, monkeypatch):
    file = write_class(deployment.add_claim("class"), "class", "nodes = 2000", PLAYERS)
    arena = f"--arena={deployment.arena()}"

    def wait_for_games(count):
        eventually(lambda: standings(file, arena, "--standings")["games"] >= count)

    deployment.start_job(file, "--shards=8", "--parallelism=2", "--volume=class")
    wait_for_games(20)
    deleted, killed = deployment.running_pods("shard")
    deployment.kill(killed)
    deployment.kubectl("delete", "pod", deleted, "--wait=false")
    wait_for_games(200)
    deployment.kill(*deployment.running_pods("arena"))
    assert deployment.wait_for_job("turnwire-class") == "Complete", deployment.shard_logs()

    assert deployment.get("job", "turnwire-class")["status"]["failed"] == 2
    logs = deployment.shard_logs()
    assert "waiting for the arena" in logs and "confined by" in logs and TOKEN not in logs
    assert re.search(r" [1-9]\d* of 4[78] games are played", logs), (
        "no retry went on from its games"
    )

    monkeypatch.setenv("PATH", f"{TURNWIRE.parent}:/usr/bin:/usr/sbin:/bin")
    local_flags = [f"--store={tmp_path}/one.db", f"--work-folder={tmp_path}", "--sandbox"]
    local = standings(file, "--jobs=2", *local_flags)
    assert local["games"] == 380 and not any(player["forfeits"] for player in local["players"])
    assert standings(file, arena, "--standings") == local

    merged = inside(TURNWIRE, "merge", deployment.arena(), f"--store={tmp_path}/copy.db")
    assert "380 games added" in merged
    [machine] = standings(file, arena, "--machines")["machines"]
    assert (machine["name"], machine["games"]) == ("node", 380)
    assert "class" in inside("curl", "-fsS", f"{deployment.address('arena', 8080)}/api/tournaments")


def test_a_league_is_built_from_the_submissions_in_an_image(deployment, tmp_path):
    file = write_class(tmp_path, "team", "", [None] * 3)
    file.write_text(
        "game = 'santorini'\nseed = 'random'\nstartup = '1m'\n[submissions]\npattern = 'team-?'\n"
        "build = 'javac Player.java'\nplayer = 'exec:java Player {port}'\n"
    )
    image = "localhost/turnwire-class:test"
    dockerfile = "FROM localhost/turnwire-entrants:test\nCOPY . /tournament\n"
    output_of("docker", "build", "--tag", image, "--file=-", tmp_path, input=dockerfile)
    output_of("docker", "save", "--output", deployment.folder / "class.tar", image)
    output_of(CLUSTER, "load", deployment.folder / "class.tar")

    deployment.start_job(file, "--shards=2", f"--image={image}")
    assert deployment.wait_for_job("turnwire-team") == "Complete", deployment.shard_logs()
    result = standings(file, f"--arena={deployment.arena()}", "--standings")
    assert result["games"] == 6 and not any(player["forfeits"] for player in result["players"])


def test_a_wrong_token_fails_the_job_at_once(deployment):
    file = write_class(deployment.add_claim("other"), "other", "", PLAYERS[:2])
    deployment.kubectl("create", "secret", "generic", "wrong", "--from-literal=token=wrong")
    deployment.start_job(file, "--shards=1", "--volume=other", "--secret=wrong")

    assert deployment.wait_for_job("turnwire-other") == "Failed"
    assert deployment.get("job", "turnwire-other")["status"]["failed"] == 1
    assert "the token is wrong" in deployment.shard_logs()
