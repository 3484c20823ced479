"""Bad usage exits 2, and is explained in the reader's language."""

import re

import pytest
from typer.testing import CliRunner

from workbench.cli.main import app

SLIPS = {
    "": "명령을 적어",
    "aprove": "없는 명령입니다: aprove. 비슷한 이름: 'approve'",
    "queue --jsno": "없는 옵션입니다: --jsno. 비슷한 이름: --json",
    "customer show": "KEY 값이 빠졌습니다.\n도움말: coachbench customer show --help",
    "days c001 --as-of": "--as-of 뒤에 값을",
    "days c001 --json=yes": "값을 적지 않습니다",
    "note c001 two words": "필요 없는 인자가 있습니다: words",
    "days c001 --as-of 12/25": "'--as-of': 날짜로 읽을 수 없습니다: '12/25'",
    "staff add Mina --role boss": "다음 중에서 고르세요: operator, coach",
    "serve --port 70000": "0부터 65535까지",
    "review-topic set --chat x --topic 2": "정수를 적어",
    "report --out a.csv --kind plan": "--kind: --customer와",
}


def misuse(home, words, *options, **variables):
    arguments = ["--home", str(home), *options, *words.split()]
    result = CliRunner().invoke(app, arguments, env=variables, prog_name="coachbench")
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


@pytest.mark.parametrize("words", SLIPS)
def test_a_slip_is_named_in_either_language(tmp_path, words):
    assert SLIPS[words] in misuse(tmp_path, words, "--lang=ko")
    assert not re.search("[가-힣]", misuse(tmp_path, words, "--lang=en"))


def test_the_language_may_come_from_the_home_or_the_environment(tmp_path):
    assert "없는 옵션" in misuse(tmp_path, "--verbose queue", COACHBENCH_LANG="ko")
    (tmp_path / "settings.toml").write_text('language = "ko"')
    assert "없는 명령" in misuse(tmp_path, "aprove", COACHBENCH_LANG=None)
