"""Which models may be named, and how a slip in naming one stops that role and nothing else."""

import re

import pytest

from workbench.models.readiness import readiness_of, readiness_of_all
from workbench.models.transport.endpoints import ROLES, is_prohibited
from workbench.practice.settings import create_home, read_settings
from workbench.wording.phrases import Phrases

LOCAL = 'provider = "local"\nmodel = "tiny"\n'


@pytest.fixture
def explainer(tmp_path, monkeypatch):
    """How the explainer stands with these lines. Nothing here asks a model."""
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, "unused")

    def stands(lines, header="[models.explainer]\n"):
        (tmp_path / "settings.toml").write_text(header + lines, encoding="utf-8")
        return readiness_of(tmp_path, "explainer")

    return stands


@pytest.mark.parametrize(
    ("part", "prohibited", "others"),
    [
        (
            "provider",
            "kimi Moonshot moonshotai KIMI-coding kimi-coding-cn ｋｉｍｉ",
            "openai local kimiko",
        ),
        (
            "model",
            "kimi kimi:latest Kimi-K2 kimi_dev moonshot-v1-8k moonshot_v1 moonshotai/x a/b/Kimi-VL"
            " k1.5 k1-mini k2.5 K2-instruct org/k25x ｋ２.5",
            "kimiko kimiko:7b k3-mini tiny work2-large k2",
        ),
        (
            "host",
            "api.kimi.com eu.api.kimi.com moonshot.ai API.Moonshot.CN moonshot.ai. ｍoonshot.ai",
            "notmoonshot.ai moonshot.ai.example localhost",
        ),
    ],
    ids=["provider", "model", "host"],
)
def test_kimi_is_known_by_any_of_its_names(part, prohibited, others):
    names = f"{prohibited} {others}".split()
    assert [name for name in names if is_prohibited(**{part: name})] == prohibited.split()


@pytest.mark.parametrize(
    ("provider", "address", "code"),
    [
        ("local", "http://127.0.0.1:8080/v1", None),
        ("local", "http://localhost:11434/v1/", None),
        ("local", "https://[::1]/v1", None),
        ("local", "http://models.example/v1", "model_not_loopback"),
        ("local", "http://192.0.2.1:8080/v1", "model_not_loopback"),
        ("local", "http://127.0.0.1.example/v1", "model_not_loopback"),
        ("local", "http://127.0.0.1@models.example/v1", "model_not_loopback"),
        ("local", "http://me@127.0.0.1/v1", "model_not_loopback"),
        ("local", "http://127.0.0.1:port/v1", "model_not_loopback"),
        ("local", "127.0.0.1:8080", "model_not_loopback"),
        ("local", "http://[", "model_not_loopback"),
        ("local", "https://api.moonshot.cn/v1", "model_prohibited"),
        ("openai", "https://api.openai.com/v1/", None),
        ("openai", "http://api.openai.com/v1", "model_host_unlisted"),
        ("openai", "https://api.openai.com.example/v1", "model_host_unlisted"),
        ("openai", "http://127.0.0.1:8080/v1", "model_host_unlisted"),
        ("anthropic", "https://api.openai.com/v1", "model_host_unlisted"),
        ("gateway", "https://api.openai.com/v1", "model_provider_unknown"),
    ],
)
def test_a_provider_is_reached_only_at_an_address_that_is_allowed_for_it(
    explainer, provider, address, code
):
    failure = explainer(f'provider = "{provider}"\nmodel = "k3-x"\nbase_url = "{address}"').failure
    assert (failure and failure.code) == code


@pytest.mark.parametrize(
    ("header", "lines", "advice"),
    [
        ("[models.explainer]\n", "", "model is missing. Give the model's name"),
        ("[models.explainer]\n", LOCAL, "needs its address"),
        ("[models.explainer]\n", LOCAL + "timeout_seconds = 0", "up to 600"),
        ("[models.explainer]\n", LOCAL + 'api_key = "secret"', "or use: api_key_file"),
        ("[models]\n", "explainer = true", "must be a table"),
        ("", "models = 3", "must be a table"),
    ],
)
def test_a_slip_is_explained_and_the_rest_of_the_settings_still_read(
    explainer, tmp_path, header, lines, advice
):
    failure = explainer(lines, 'language = "ko"\n' + header).failure
    assert advice in Phrases("en").refusal(failure)
    assert "secret" not in Phrases("ko").refusal(failure)
    assert read_settings(tmp_path).language == "ko"


def test_a_new_home_has_every_role_off_and_examples_that_work(tmp_path, model_server):
    path = create_home(tmp_path / "home").path
    assert [(each.endpoint, each.failure) for each in readiness_of_all(path)] == [(None, None)] * 3

    file = path / "settings.toml"
    file.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", file.read_text()))
    assert [each.endpoint.role for each in readiness_of_all(path) if not each.failure] == list(
        ROLES
    )
