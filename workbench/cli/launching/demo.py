"""The demo from start to finish: the practice, the sandbox, the bridge and the apps."""

import os
from typing import Final

from workbench.bridge_process import API_VARIABLE, TOKEN_VARIABLE, BridgeProcess, running_sandbox
from workbench.cli.launching.serving import serve_site, stopped_by_a_signal
from workbench.cli.shell import Shell
from workbench.cli.workers import workers_for
from workbench.demo.building import build_demo
from workbench.demo.past import BY
from workbench.demo.stage import OPERATOR_ID, set_the_stage, trainer
from workbench.practice import features
from workbench.practice.settings import default_home_path
from workbench.web.site import Demo, Site

_TOKEN: Final = "1:sandbox"


def run_demo(shell: Shell, customers: int, port: int | None) -> None:
    """Without a port, it only builds."""
    path = shell.home_path if shell.named_home else default_home_path().with_name("coachbench-demo")
    workers = workers_for(shell, "demo.building")
    home = build_demo(
        path, customers, workers, with_reports=port is not None, trainer=trainer(shell.say)
    )
    with stopped_by_a_signal(), running_sandbox() as sandbox_url:
        # Whatever token the environment holds, the demo's bridge never sees it.
        environment = {**os.environ, TOKEN_VARIABLE: _TOKEN, API_VARIABLE: sandbox_url}
        bridge = BridgeProcess(home, shell.say.language, environment)
        bridge.send_test_message(OPERATOR_ID, BY, shell.say.language)
        features.enable(home, "delivery", BY)
        shell.warn(shell.say("demo.built", count=customers, path=home.path))
        if port is not None:
            operator = set_the_stage(home, sandbox_url, shell.say)
            serve_site(
                shell, Site(home, bridge, demo=Demo(operator, sandbox_url)), "127.0.0.1", port
            )
