"""The files of the deployment guide, put to systemd's and nginx's own programs.

`make test-install` runs this. It needs `systemd-analyze`, `nginx` and `openssl`.
"""

import re
import shlex
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import expect

from tests.browser.pages import PATIENCE_MS, Tab
from tests.support import chromium
from tests.support.clinic import Clinic
from tests.support.paths import DOCS
from tests.support.processes import BIN, environment, eventually, started
from workbench.care.backups import PASSPHRASE_VARIABLE

GUIDE = (DOCS / "deployment.md").read_text(encoding="utf-8")
FILES = {
    Path(path).name: text.replace("/opt/coachbench/bin", str(BIN))
    for path, text in re.findall(r"(?s)```\w+\n# (/etc/\S+)\n(.*?)```", GUIDE)
}
NGINX = """
daemon off;
pid {folder}/nginx.pid;
events {{}}
http {{
    {server}
}}
"""

expect.set_options(timeout=PATIENCE_MS)


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    units = [tmp_path / name for name in FILES if name.endswith((".service", ".timer"))]
    for unit in units:
        unit.write_text(FILES[unit.name])
    verified = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (len(units), verified.returncode, verified.stderr) == (3, 0, "")


def test_the_timers_commands_leave_a_backup_and_tombstones(bench, tmp_path):
    variables = environment(bench.home.path, **{PASSPHRASE_VARIABLE: "four unrelated words here"})
    for line in re.findall("ExecStart=(.*)", FILES["coachbench-backup.service"]):
        command = shlex.split(line.replace("%%", "%"))
        subprocess.run(command, env=variables, cwd=tmp_path, check=True, timeout=120)
    assert sorted(path.suffix for path in tmp_path.glob("*.*")) == [".age", ".json"]


def test_an_operator_works_through_the_proxy(tmp_path):
    clinic, (outer, inner) = Clinic(tmp_path / "home"), free_ports()
    clinic.hire("Mina")
    clinic.cut("Hana")
    log = tmp_path / "log.csv"  # over nginx's usual limit of 1 MB
    log.write_text(f"day,kg,memo\n{clinic.days_ago(40)},78.5\n" + ",,\n" * 400_000)
    root = f"https://localhost:{outer}"
    options = (f"--port={inner}", f"--public-url={root}")
    with (
        started("coachbench", clinic.home.path, "serve", *options) as server,
        nginx(tmp_path, outer, inner) as trust,
        chromium.launched() as browser,
    ):
        assert server.stdout.readline() == f"{root}/\n"
        tab = Tab(browser.new_context(ignore_https_errors=True).new_page())
        tab.page.goto(root)
        tab.log_in("Mina")
        tab.press("Approve")
        expect(tab.button("Send")).to_be_visible()
        tab.page.goto(f"{root}/customers/?import=1")
        tab.root.locator("[data-upload=logs_uploaded]").set_input_files(log)
        tab.shows("log.csv")
        assert httpx.get(f"{root}/review/", verify=trust, trust_env=False).status_code == 303


def free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


@contextmanager
def nginx(folder, outer, inner):
    """The guide's server, with only its ports and its certificate changed."""
    certificate = f"-out {folder}/fullchain.pem -keyout {folder}/privkey.pem -subj /CN=localhost"
    command = f"openssl req -x509 -newkey rsa:2048 -nodes {certificate}"
    subprocess.run(command.split(), check=True, capture_output=True)
    server = (
        FILES["coachbench.conf"]
        .replace("listen 443", f"listen 127.0.0.1:{outer}")
        .replace(":8740", f":{inner}")
        .replace("/etc/letsencrypt/live/coach.example.com", str(folder))
    )
    (folder / "nginx.conf").write_text(NGINX.format(folder=folder, server=server))
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually((folder / "nginx.pid").exists)
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            process.terminate()
