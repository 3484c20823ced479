"""The docs' commands run, their links lead somewhere, and what is generated is current."""

import pkgutil
import re
import shlex
import shutil

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from tests.docs.generated import TABLES, current
from tests.support.food_tables import standard_table
from tests.support.paths import ROOT
from workbench.care.backups import PASSPHRASE_VARIABLE
from workbench.cli.main import app
from workbench.demo.building import build_demo
from workbench.practice.settings import create_home
from workbench.roster.form import CustomerForm

README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where a reader stands: beside the samples, with a home of their own."""
    shutil.copytree(ROOT / "data-samples", tmp_path / "data-samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COACHBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COACHBENCH_LANG", "en")
    return tmp_path


def text_of(page):
    return page.read_text(encoding="utf-8")


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)$", text_of(page))
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def commands_in(page):
    blocks = "".join(re.findall(r"(?s)```sh\n(.*?)```", text_of(page)))
    return [
        shlex.split(line, comments=True) for line in re.findall(r"(?m)^coachbench (.*)", blocks)
    ]


def run_commands_in(page, stand_ins=None):
    """What each printed. `serve` is left to the browser tests, and no other host is ever tried."""
    outputs = []
    for words in commands_in(page):
        if words[0] == "serve" or "://" in " ".join(words):
            continue
        result = CliRunner().invoke(app, [(stand_ins or {}).get(word, word) for word in words])
        assert result.exit_code == 0, (words, result.output)
        outputs.append(result.stdout)
    return outputs


@pytest.mark.parametrize("page", TABLES, ids=lambda page: page.name)
def test_generated_tables_are_current(page):
    assert current(page) == page.read_text(encoding="utf-8"), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_in(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_are_named_exist(page):
    paths = re.findall(r"`((?:pipelines|workbench|bridge|tests)/[\w/.-]+)`", text_of(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("package", ["pipelines", "workbench"])
def test_the_architecture_lists_exactly_the_parts_that_there_are(package):
    table = re.search(rf"(?s)\| In `{package}`.*?\n\n", text_of(DOCS / "architecture.md"))[0]
    first_cells = [row.split("|")[1] for row in table.strip().splitlines()[2:]]
    modules = pkgutil.iter_modules([str(ROOT / package)])
    assert set(re.findall(r"`(\w+)`", "".join(first_cells))) == {each.name for each in modules}


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(README)] == []


def test_every_field_of_a_customers_file_is_described():
    described = set(
        re.findall(r"\w+", " ".join(re.findall("`(.*?)`", text_of(DOCS / "formats.md"))))
    )
    assert set(CustomerForm.__struct_fields__) - described == set()


def test_every_command_is_in_the_reference():
    reference = text_of(DOCS / "commands.md")
    for name, command in get_command(app).commands.items():
        for words in [f"{name} {each}" for each in getattr(command, "commands", ())] or [name]:
            assert re.search(rf"`{words}[` ]", reference), words


def test_every_command_in_a_block_is_one_that_exists():
    """With its options. The tests below run those that end by themselves and need no network."""
    command = get_command(app)
    for words in (each for page in PAGES for each in commands_in(page)):
        assert command.main([*words, "--help"], standalone_mode=False) == 0, words


def test_the_readmes_commands_run_and_then_the_importing_pages(folder):
    assert "Cut 300 kcal" in run_commands_in(README)[-1]
    assert "to register: 2" in run_commands_in(DOCS / "importing.md")[-1]


def test_the_catalogs_commands_run(folder):
    create_home(folder / "home")
    standard_table(folder).rename("음식.csv")
    invented = {"덮밥": "닭고기", "제육": "볶음", "D101-010150000-0001": "D1-1"}
    assert "foods.xlsx" in run_commands_in(DOCS / "meals.md", invented)[-1]


def test_a_backup_is_made_and_put_back_as_the_guides_say(folder, bench, monkeypatch):
    monkeypatch.setenv(PASSPHRASE_VARIABLE, "four unrelated words here")
    bench.register()
    run_commands_in(DOCS / "deployment.md")
    assert "Restored 1 customer" in run_commands_in(DOCS / "runbook.md")[0]


def test_the_coachs_commands_and_python_run_on_the_demo(folder):
    build_demo(folder / "home", customers=1)
    run_commands_in(DOCS / "coach.md")
    assert len(list(folder.glob("*.*"))) == 6
    exec(re.search(r"(?s)```python\n(.*?)```", text_of(DOCS / "coach.md"))[1], names := {})
    assert names["chart"].to_dict(validate=True)["layer"]
