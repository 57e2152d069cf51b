"""The deployment, and games that go on through everything that an operator does to it."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cluster import CLUSTER, GAMES, ROOT, TURNWIRE, eventually, inside

# Longer than the cluster's DNS cache, so that what the gateway learns late shows too.
DNS_SECONDS = 35


@pytest.fixture(scope="module")
def deployment(namespace):
    namespace.deploy()
    # A move that would be a fallback then closes the connection, and so loses its game.
    namespace.kubectl("set", "env", "deployment/turnwire-gateway", "TURNWIRE_NO_FALLBACK=true")
    namespace.wait_for_rollout("gateway")
    eventually(lambda: len(namespace.pods("gateway")) == 1)
    return namespace


def page(address, path):
    return inside("curl", "--fail", "--silent", "--show-error", f"http://{address}{path}")


def metric(namespace, name):
    """Its sum over the games, at the gateway that takes new ones."""
    metrics = page(namespace.address("gateway", 9090), "/metrics")
    return sum(map(int, re.findall(rf"(?m)^turnwire_{name}{{.*}} (\d+)$", metrics)))


def test_the_production_overlay_is_valid(namespace):
    overlay = ROOT / "deploy/production"
    namespace.kubectl("apply", "--kustomize", overlay, "--dry-run=server", "--validate=strict")


def test_every_container_has_a_memory_limit(deployment):
    pods = deployment.get("pods")["items"]
    assert len(pods) == 8
    assert all(pod["spec"]["containers"][0]["resources"]["limits"]["memory"] for pod in pods)


def test_a_tables_game_outlives_the_arena(deployment):
    table = deployment.address("arena", 8100)
    inside(TURNWIRE, "play", "parcheesi", "--dial", table, "--as=random", "--name=visitor")
    listing = ["exec", "deployment/turnwire-arena", "--", "/turnwire", "replay"]
    eventually(lambda: "visitor" in deployment.kubectl(*listing))

    deployment.kubectl("rollout", "restart", "deployment/turnwire-arena")
    deployment.wait_for_rollout("arena")
    assert "visitor" in deployment.kubectl(*listing)


def test_200_games_go_on_through_rollouts(deployment):
    host, _ = deployment.address("gateway", 0).split(":")
    command = [CLUSTER, "run", sys.executable, Path(__file__).with_name("load.py"), TURNWIRE, host]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as load:
        try:
            eventually(lambda: metric(deployment, "open_games") >= 190)
            disturb(deployment)
        finally:
            report = json.loads(load.communicate()[0])

    print(report["games"])
    assert report["lost"] == []
    assert all(report["games"][game] >= 120 for game in GAMES)
    # The replaced gateway has left by itself, long before its limit.
    eventually(lambda: len(deployment.pods("gateway")) == 1)
    containers = [pod["status"]["containerStatuses"][0] for pod in deployment.get("pods")["items"]]
    assert not any(container["restartCount"] for container in containers)


def disturb(deployment):
    strategies = [f"deployment/turnwire-{game}" for game in GAMES]
    deployment.kubectl("rollout", "restart", *strategies)
    deployment.wait_for_rollout(*GAMES)
    time.sleep(DNS_SECONDS)

    deployment.kubectl("scale", "--replicas=4", *strategies)
    deployment.wait_for_rollout(*GAMES)
    deployment.kubectl("rollout", "restart", "deployment/turnwire-gateway")
    deployment.wait_for_rollout("gateway")
    deployment.kubectl("scale", "--replicas=2", *strategies)
    time.sleep(DNS_SECONDS)
    assert metric(deployment, "turns_total") > 0
    assert "the gateway" in page(deployment.address("arena", 8080), "/api/live")

    # One after the other, so that for a while the cached DNS names no replica that lives.
    originals = [deployment.running_pods(game) for game in GAMES]
    for pods in zip(*originals):
        deployment.kill(*pods)
        eventually(lambda: all(len(deployment.running_pods(game)) == 2 for game in GAMES))
        deployment.wait_for_rollout(*GAMES)
    time.sleep(DNS_SECONDS)


def test_a_gateway_is_not_ready_until_it_has_seen_each_strategy(deployment):
    deployment.kubectl("scale", "--replicas=0", "deployment/turnwire-tablut")
    eventually(lambda: not deployment.pods("tablut"))
    [old] = deployment.running_pods("gateway")
    deployment.kubectl("rollout", "restart", "deployment/turnwire-gateway")

    [new] = eventually(lambda: set(deployment.running_pods("gateway")) - {old})
    status = deployment.get("pod", new)["status"]
    readiness = ["curl", "--silent", "--retry-connrefused", f"{status['podIP']}:9090/readyz"]
    eventually(lambda: inside(*readiness) == "no strategy has been up for tablut\n")
    assert not deployment.get("pod", new)["status"]["containerStatuses"][0]["ready"]
    assert old in deployment.running_pods("gateway")

    deployment.kubectl("scale", "--replicas=1", "deployment/turnwire-tablut")
    deployment.wait_for_rollout("gateway")
