"""The test cluster that `.ci/cluster` has started, and Turnwire on it."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLUSTER = ROOT.parent / "shared/cluster/cluster.sh"
STATE = Path(os.environ.get("CLUSTER_STATE", ""))
TURNWIRE = STATE / "bin/turnwire"
GAMES = ["parcheesi", "santorini", "tablut"]
TOKEN = "the-token-of-the-test-cluster"


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def inside(*command):
    """Runs a command where Services can be dialled."""
    return output_of(CLUSTER, "run", *command)


def eventually(is_true, timeout=300):
    deadline = time.monotonic() + timeout
    while not (result := is_true()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.5)
    return result


class Namespace:
    """A namespace at the `restricted` Pod Security level, with a folder for its volumes."""

    def __init__(self, purpose):
        name = f"{purpose}-{os.getpid()}"
        self.name = name
        self.folder = STATE / name
        self.folder.mkdir()
        self.kubectl("create", "namespace", name)
        for mode in ["enforce", "warn"]:
            self.kubectl(
                "label", "namespace", name, f"pod-security.kubernetes.io/{mode}=restricted"
            )

    def kubectl(self, *arguments, **options):
        flags = ["--namespace", self.name, "--warnings-as-errors"]
        return output_of(CLUSTER, "kubectl", *flags, *arguments, **options)

    def get(self, *what):
        return json.loads(self.kubectl("get", *what, "--output=json"))

    def apply(self, manifest):
        self.kubectl("apply", "--filename=-", input=manifest)

    def add_volume(self, claim):
        """This cluster has no storage class, so the volume for `claim` is a folder of ours."""
        folder = self.folder / claim
        folder.mkdir()
        folder.chmod(0o777)
        spec = {
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": "1Gi"},
            "claimRef": {"namespace": self.name, "name": claim},
            "hostPath": {"path": str(folder)},
        }
        self.create("PersistentVolume", f"{self.name}-{claim}", spec)
        return folder

    def add_claim(self, claim):
        folder = self.add_volume(claim)
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        self.create("PersistentVolumeClaim", claim, spec)
        return folder

    def create(self, kind, name, spec):
        self.apply(
            json.dumps({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
        )

    def deploy(self):
        """Does what the manual says, and waits until all of it is ready."""
        self.add_volume("turnwire-store")
        self.token_file = self.folder / "token"
        self.token_file.write_text(TOKEN + "\n")
        self.kubectl(
            "create", "secret", "generic", "turnwire-results", f"--from-file={self.token_file}"
        )
        self.kubectl("apply", "--kustomize", ROOT / "deploy")
        self.wait_for_rollout("arena", *GAMES, "gateway")

    def wait_for_rollout(self, *names):
        for name in names:
            self.kubectl("rollout", "status", f"deployment/turnwire-{name}", "--timeout=5m")

    def address(self, service, port):
        return f"{self.get('service', f'turnwire-{service}')['spec']['clusterIP']}:{port}"

    def arena(self):
        return f"grpc://{self.address('arena', 50054)}?token-file={self.token_file}"

    def pods(self, app):
        return self.get("pods", f"--selector=app=turnwire-{app}")["items"]

    def running_pods(self, app):
        """The names of those that run and are not being deleted, the newest first."""
        pods = sorted(self.pods(app), key=lambda pod: pod["metadata"]["creationTimestamp"])
        return [
            pod["metadata"]["name"]
            for pod in reversed(pods)
            if pod["status"]["phase"] == "Running" and "deletionTimestamp" not in pod["metadata"]
        ]

    def kill(self, *pods):
        """Ends pods at once, as a crash of their node would."""
        for pod in pods:
            [container] = self.get("pod", pod)["status"]["containerStatuses"]
            task = container["containerID"].removeprefix("containerd://")
            inside("ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=KILL", task)
        self.kubectl("delete", "pod", *pods, "--grace-period=1", "--wait=false")

    def start_job(self, file, *flags):
        self.apply(output_of(TURNWIRE, "job", file, "--cpu-request=200m", *flags))

    def wait_for_job(self, name):
        def final_condition():
            conditions = self.get("job", name)["status"].get("conditions", [])
            return {"Complete", "Failed"} & {condition["type"] for condition in conditions}

        [condition] = eventually(final_condition, timeout=900)
        return condition

    def shard_logs(self):
        return self.kubectl("logs", "--selector=app=turnwire-shard", "--tail=-1", "--prefix")

    def close(self):
        self.kubectl("delete", "deployments,jobs", "--all", "--wait=false")
        self.kubectl("delete", "pods", "--all", "--grace-period=1", "--wait=false")


def write_class(folder, name, keys, players):
    """A tournament of Santorini, in which each of the `players` has a folder of programs."""
    text = f"game = 'santorini'\nseed = 23\nstartup = '1m'\nreply-limit = '1m'\n{keys}\n"
    for number, player in enumerate(players):
        directory = folder / f"{name}-{number}"
        shutil.copytree(ROOT / "tests/sandbox/programs", directory)
        shutil.copy(Path(__file__).with_name("player.py"), directory)
        text += f"[[entrant]]\nname = 'team {number}'\ndirectory = '{directory.name}'\n"
        text += f"player = {json.dumps(player)}\n"
    file = folder / f"{name}.toml"
    file.write_text(text)
    output_of("chmod", "-R", "a+rX", folder)
    return file
