"""The explainer and the second opinion against a real model, served by llama.cpp on loopback.

It passes if every request is answered and understood. How many texts the checks then accept says
more of the model than of coachbench, so that is reported and not required.
"""

import json
import shutil
import socket
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from pipelines.records.units import LANGUAGES
from tests.support.processes import BIN, environment, eventually
from workbench.practice.settings import create_home

ROLES = ("explainer", "second_opinion")
# The others are the transport's, and mean that the server and coachbench did not get along.
THE_MODELS_OWN = {"model_text_rejected", "model_reply_unfinished", "model_reply_too_large"}


@contextmanager
def served(model):
    program = shutil.which("llama-server") or sys.exit("Put llama.cpp's llama-server on the PATH.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--alias local --host 127.0.0.1 --port {port} -c 8192 -np 1 --offline --log-disable"
    with subprocess.Popen([program, "-m", model, *options.split()]) as server:
        try:
            eventually(lambda: is_ready(server, f"http://127.0.0.1:{port}"), seconds=300)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_ready(server, root):
    assert server.poll() is None, f"llama-server could not serve the model: {server.args}"
    with suppress(httpx.TransportError):
        return httpx.get(f"{root}/health", trust_env=False).is_success
    return False


def home_for(folder, url):
    home = create_home(Path(folder, "home")).path
    table = f'provider = "local"\nmodel = "local"\nbase_url = "{url}"\ntimeout_seconds = 600\n'
    (home / "settings.toml").write_text("".join(f"[models.{role}]\n{table}" for role in ROLES))
    return home


def checked(home, role, language):
    command = [BIN / "coachbench", "models", "check", role, "--language", language, "--json"]
    output = subprocess.run(command, env=environment(home), stdout=subprocess.PIPE).stdout
    return json.loads(output)[0]


def report(role, language, results):
    """Returns whether the plumbing held."""
    codes = [dict.fromkeys(problem["code"] for problem in each["problems"]) for each in results]
    reasons = Counter(code for found in codes for code in found)
    accepted = sum(each["state"] == "passed" for each in results)
    seconds = median(each["seconds"] for each in results)
    print(f"{role}, {language}: {accepted} of {len(results)} accepted; median {seconds:.0f} s")
    for each in results:
        if each["state"] == "passed":
            print(f"  accepted: {each['sample']!r}")
    for code, count in reasons.most_common():
        print(f"  {count} × {code}", flush=True)
    return all(next(iter(found)) in THE_MODELS_OWN for found in codes if found)


def main(model, laps):
    with served(model) as url, TemporaryDirectory() as folder:
        home = home_for(folder, url)
        held = [
            report(role, language, [checked(home, role, language) for _ in range(int(laps))])
            for role in ROLES
            for language in LANGUAGES
        ]
    sys.exit(0 if all(held) else "Some requests failed before the model's text could be judged.")


if __name__ == "__main__":
    main(*sys.argv[1:])
