"""All that a script can rely on, as a set of facts. A later build may only add to the set."""

import contextlib
import json
import re
import shlex
import urllib.request
from xml.etree import ElementTree

import yaml

GAMES = ["parcheesi", "santorini", "tablut"]
ABSENT = "'exec:exit 1 # {port}'"
# Each of these is run for its exit status, and for the names and types in its JSON or JUnit.
COMMANDS = [
    "match santorini random random --games 40 --seed 1 --sprt --store match.db --json",
    f"match parcheesi {ABSENT} random random random --games 1 --store match.db --json",
    "match chess random random",
    "replay 1 --store match.db --json",
    "replay 41 --store match.db --json",
    "tournament cup.toml --csv cup.csv --json",
    *(f"check {game} random --json" for game in GAMES),
    *(f"check {game} {ABSENT} --administrator --startup 100ms --json" for game in GAMES),
    "check parcheesi 'exec:python3 always_pass.py {port}' --games 1 --json",
    "check parcheesi 'exec:python3 always_pass.py {port}' --games 1 --junit",
    f"check santorini {ABSENT} --junit",
]
CUP = """
game = "santorini"
format = "single-elimination"
entrant = [{name = "a", player = "random"}, {name = "b", player = "exec:exit 1 # {port}"}]
"""
# An interval may have an open end, and an SPRT may be undecided.
UNTYPED = re.compile(r"\.(low|high|accepted|elo\.value)$")
FLAG = re.compile(r"^ +(?:-\w, )?--([\w-]+)( <| \[<)?", re.MULTILINE)


def facts(build):
    found = {
        *command_facts(build, ["turnwire"]),
        *command_facts(build, ["remote-player-test-harness"]),
        *output_facts(build),
        *metric_facts(build),
        *compose_facts(build.source / "docker-compose.yml"),
    }
    return sorted(found)


def command_facts(build, words):
    command = " ".join(words)
    yield f"{command}: exists"
    # --help shows a flag's variable only while that is set.
    flags = [flag for flag, _ in FLAG.findall(build.run([*words, "--help"]).stdout)]
    variables = {"TURNWIRE_" + flag.upper().replace("-", "_"): "1" for flag in flags}
    text = build.run([*words, "--help"], variables).stdout

    pieces = FLAG.split(text)
    for flag, opening, description in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        value = {None: "no value", " <": "a value", " [<": "an optional value"}[opening]
        yield f"{command} --{flag}: takes {value}"
        yield from described_facts(f"{command} --{flag}", description)
    arguments = re.split(r"(?m)^  [<\[][A-Z]+[>\]]", section(text, "Arguments"))[1:]
    for number, description in enumerate(arguments, 1):
        yield f"{command}, argument {number}: exists"
        yield from described_facts(f"{command}, argument {number}", description)
    for name in re.findall(r"(?m)^  (\w+)", section(text, "Commands")):
        if name != "help":
            yield from command_facts(build, [*words, name])


def section(text, heading):
    found = re.search(rf"(?ms)^{heading}:\n(.*?)(?=^\S|\Z)", text)
    return found[1] if found else ""


def described_facts(subject, description):
    description = " ".join(description.split())
    for variable in re.findall(r"\[env: (\w+)=", description):
        yield f"{subject}: is set by {variable}"
    # A default of several words is a sentence, which may be reworded.
    for default in re.findall(r"\[default: (\S+)\]", description):
        yield f"{subject}: defaults to {default}"
    for values in re.findall(r"\[possible values: (.*?)\]", description):
        yield from (f"{subject}: accepts {value}" for value in values.split(", "))


def output_facts(build):
    (build.folder / "cup.toml").write_text(CUP)
    player = (build.source / "examples/legacy/always_pass.py").read_text()
    (build.folder / "always_pass.py").write_text(player)
    for line in COMMANDS:
        done = build.run(["turnwire", *shlex.split(line)])
        yield f"{line}: exits with {done.returncode}"
        if line.endswith("--junit"):
            found = xml_facts(ElementTree.fromstring(done.stdout), "")
        else:
            values = map(json.loads, done.stdout.splitlines())
            found = (fact for value in values for fact in json_facts(value, ""))
        yield from (f"{line}: {fact}" for fact in found)
    header = (build.folder / "cup.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    for number, column in enumerate(header.split(","), 1):
        yield f"tournament --csv: column {number} is {column}"


def json_facts(value, path):
    if value is None or UNTYPED.search(path):
        yield f"{path} exists"
        return
    if path:
        yield f"{path} exists"
        yield f"{path} is {type(value).__name__}"
    if path == ".checks[].name":
        yield f"a step is called {value}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from json_facts(inner, f"{path}.{key}")
    if isinstance(value, list):
        for inner in value:
            yield from json_facts(inner, f"{path}[]")


def xml_facts(element, path):
    path = f"{path}/{element.tag}"
    yield f"{path} exists"
    yield from (f"{path}/@{attribute} exists" for attribute in element.attrib)
    for child in element:
        yield from xml_facts(child, path)


@contextlib.contextmanager
def metrics_address(build):
    ports = [f"--{game}-{port}=0" for game in GAMES for port in ["listen", "grpc", "table"]]
    ports += [f"--{service}-listen=0" for service in ["metrics", "watch", "web"]]
    with build.start(["turnwire", "up", "--log-format=json", *ports]) as up:
        try:
            log = map(json.loads, up.stderr)
            yield next(line["address"] for line in log if line.get("service") == "metrics")
        finally:
            up.kill()


def metric_facts(build):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with metrics_address(build) as address:
        yield f"/healthz: answers {direct.open(f'http://{address}/healthz').status}"
        page = direct.open(f"http://{address}/metrics").read().decode()
    for name, kind in re.findall(r"(?m)^# TYPE (\w+) (\w+)", page):
        yield f"/metrics: {name} is a {kind}"
    for name, labels in re.findall(r"(?m)^(\w+)\{(.*)\}", page):
        for label, value in re.findall(r'(\w+)="(.*?)"', labels):
            shown = "" if label == "le" else f"={value}"
            yield f"/metrics: {name} has {label}{shown}"


def compose_facts(path):
    for name, service in yaml.safe_load(path.read_text())["services"].items():
        yield f"compose {name}: exists"
        passed = [key for key, value in service.get("environment", {}).items() if value is None]
        filled_in = re.findall(r"\$\{(\w+)", json.dumps(service))
        yield from (f"compose {name}: reads {variable}" for variable in passed + filled_in)
        for port in service.get("ports", []):
            yield f"compose {name}: publishes {port.rsplit(':', 1)[1]}"
