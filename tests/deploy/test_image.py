"""Carries out the Dockerfile's steps in clean folders, with this machine's Node and Python."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import httpx2
import pytest
import yaml

from tabwire.llm.presets import PRESETS
from tests.support.processes import (
    ROOT,
    copy_of_checkout,
    environment,
    free_port,
    listening,
    succeed,
)
from tests.support.provider import Provider, runs, says
from tests.support.standin import StandIn

INSTALLED = "/opt/tabwire"


def instructions() -> list[tuple[str, str]]:
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    return re.findall(r"^([A-Z]+) +(.*)", text, re.MULTILINE)


def build(context: Path, stages: Path, installed: Path) -> None:
    """Each stage has a root of its own. The virtual environment cannot move, so it is shared."""
    root = folder = stages
    path = f"{Path(sys.base_prefix) / 'bin'}{os.pathsep}{os.environ['PATH']}"
    for name, text in instructions():
        words = text.split()
        if name == "FROM":
            root = folder = stages / words[-1]
        elif name == "WORKDIR":
            folder = root / text.lstrip("/")
            folder.mkdir(parents=True)
        elif name == "RUN":
            command = text.replace(INSTALLED, str(installed))
            succeed(["sh", "-c", command], cwd=folder, env={**os.environ, "PATH": path})
        elif name == "COPY" and words[-1] != INSTALLED:
            origin = stages / words.pop(0)[7:] if words[0].startswith("--from=") else context
            for source in (origin / word.lstrip("/") for word in words[:-1]):
                if source.is_dir():
                    shutil.copytree(source, folder / words[-1], dirs_exist_ok=True)
                else:
                    (folder / words[-1]).mkdir(exist_ok=True)
                    shutil.copy(source, folder / words[-1])


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_the_images_steps_give_a_working_server(provider: Provider, tmp_path: Path) -> None:
    installed, port = tmp_path / "installed", free_port()
    build(copy_of_checkout(tmp_path / "context"), tmp_path / "stages", installed)
    shutil.rmtree(tmp_path / "stages")

    def command(text: str) -> list[str]:
        text = text.replace(INSTALLED, str(installed)).replace("0.0.0.0", "127.0.0.1")
        return list(json.loads(text[text.index("[") :].replace("8765", str(port))))

    last = dict(instructions())
    assert int(last["USER"].split(":")[0]) > 0
    start = [*command(last["ENTRYPOINT"]), *command(last["CMD"]), "--no-open"]
    provider.script(runs("a"), says("Done."))
    with listening(start, port, env=environment(provider), cwd=tmp_path) as server:
        succeed(command(last["HEALTHCHECK"]))
        url = f"http://127.0.0.1:{port}"
        for path in ("/", "/stage.html", "/tabwire/tabwire.js"):
            assert httpx2.get(url + path, trust_env=False).status_code == 200
        assert StandIn(url).ask("Go")["reason"] == "done"
        server.terminate()
        assert server.wait() == 0


def test_compose_passes_on_the_variables_of_every_provider() -> None:
    passed = yaml.safe_load((ROOT / "compose.yaml").read_text())["x-replica"]["environment"]
    kinds = ("API_KEY", "BASE_URL", "CUSTOM_HEADERS")
    wanted = {f"{preset.prefix}_{kind}" for preset in PRESETS.values() for kind in kinds}
    assert wanted | {"TABWIRE_PROVIDER", "ANTHROPIC_WORKSPACE_ID"} <= passed.keys()


def test_compose_puts_every_replica_behind_nginx_and_shares_nothing() -> None:
    replicas = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    nginx = replicas.pop("nginx")
    configuration = (ROOT / nginx["volumes"][0].split(":")[0]).read_text()
    assert re.findall(r"server ([\w-]+):8765", configuration) == list(replicas)
    assert len(replicas) > 1
    assert f"listen {nginx['ports'][0].split(':')[1]};" in configuration
    assert not any({"ports", "volumes"} & replica.keys() for replica in replicas.values())
