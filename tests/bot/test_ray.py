"""A real Ray cluster on loopback, the shipped Serve config, and the default model in two replicas."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
import yaml

from bot.console.server import listen
from bot.installation import load_engine, load_local_engine
from bot.settings import Settings
from tests.bot_api import Chatter, eventually

pytestmark = pytest.mark.once

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 300
UNTIL_RUNNING = """
import sys, time, ray, ray.serve
ray.init(sys.argv[1])
while (app := ray.serve.status().applications["twinsay"]).status in ("NOT_STARTED", "DEPLOYING"):
    time.sleep(0.2)
assert app.status == "RUNNING", app
"""


def free_port():
    with listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]


def private_environment(folder):
    # Without this file in its home, Ray asks the clouds' metadata services where it is, even with reporting off.
    Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
    return os.environ | {
        "HOME": folder,
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
        "PYTHONPATH": str(ROOT),
        "OMP_NUM_THREADS": "1",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "off",  # or it reports, once, that reporting is off
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, keeps Ray to loopback
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_TMPDIR": folder,
    }


@contextmanager
def cluster():
    """Yields the head's process and the engine's address."""
    config = yaml.safe_load((ROOT / "deploy/ray-serve.yaml").read_text())
    config["http_options"]["port"] = free_port()
    config["applications"][0]["args"]["replicas"] = 2
    Path("serve.yaml").write_text(yaml.safe_dump(config))
    programs, port = Path(sys.executable).parent, free_port()
    options = (
        f"--head --block --port {port} --node-ip-address 127.0.0.1 --disable-usage-stats --include-dashboard false"
        " --num-cpus 2 --num-gpus 0 --object-store-memory 80000000 --dashboard-agent-listen-port 0"
        " --min-worker-port 0 --max-worker-port 0"
    )
    with TemporaryDirectory(prefix="ray") as folder:
        environment = private_environment(folder)
        head = psutil.Popen([programs / "ray", "start", *options.split()], env=environment)
        try:
            while not Path(folder, "ray/ray_current_cluster").exists():
                assert head.poll() is None
                time.sleep(0.1)
            deploy = [programs / "serve", "run", "--non-blocking", "--address", f"127.0.0.1:{port}", "serve.yaml"]
            for command in (deploy, [sys.executable, "-c", UNTIL_RUNNING, f"127.0.0.1:{port}"]):
                subprocess.run(command, env=environment, check=True, timeout=PATIENCE_SECONDS)
            yield head, f"http://127.0.0.1:{config['http_options']['port']}"
        finally:
            ours = [head, *head.children(recursive=True)] if head.poll() is None else []
            for process in ours:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            head.wait()


@pytest.fixture
def ray_engine(database, monkeypatch):
    pytest.importorskip("ray.serve", reason='Ray is not installed: pip install ".[ray]"')
    monkeypatch.setenv("TWINSAY_ENGINE_SECRET", "0123456789abcdef")
    load_local_engine(Settings(), database).close()  # so that the replicas find the models ready
    with cluster() as (head, url):
        yield head, load_engine(Settings(engine_url=url), database)


async def test_a_replica_that_is_killed_in_mid_reply_loses_nothing(ray_engine, idle_bot, api, caplog):
    head, idle_bot.engine = ray_engine
    replicas = [p for p in head.children(recursive=True) if p.name().startswith("ray::ServeRepli")]
    assert len(replicas) == 2
    idle_bot.start()
    users = [Chatter(api, number) for number in range(1, 25)]
    for user in users:
        user.say("Where was Marie Curie born?")
    await eventually(lambda: any(user.heard for user in users), PATIENCE_SECONDS)
    replicas[0].kill()
    await eventually(lambda: all(user.heard for user in users), PATIENCE_SECONDS)
    await idle_bot.settle()

    assert "lost in mid-reply" in caplog.text
    assert [["Warsaw" in text for text in user.heard] for user in users] == [[True]] * len(users)
    assert len(idle_bot.turns()) == len(users)
