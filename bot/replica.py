"""The engine as a Ray Serve application, which deploy/ray-serve.yaml names. Settings come from each node's own."""

from contextlib import ExitStack
from typing import Any

import ray
from ray import serve
from starlette.requests import Request
from starlette.responses import Response

from bot.diagnostics import start_logging
from bot.installation import engine_secret, load_local_engine, open_database
from bot.settings import load_settings
from engine.local import MAX_AT_ONCE
from engine.remote.server import respond


class Replica:
    def __init__(self) -> None:
        settings = load_settings()
        start_logging(settings)
        self._secret = engine_secret(settings)
        self._open = ExitStack()
        self._engine = load_local_engine(settings, self._open.enter_context(open_database(settings)))

    async def __call__(self, request: Request) -> Response:
        return await respond(self._engine, self._secret, request)


def build(arguments: dict[str, Any]) -> object:
    """One replica for each GPU in the cluster. With no GPU, one for each machine."""
    gpus = int(ray.cluster_resources().get("GPU", 0))
    machines = sum(node["Alive"] for node in ray.nodes())
    replicas = int(arguments.get("replicas") or gpus or machines)
    options: dict[str, Any] = {
        "num_replicas": replicas,
        "max_ongoing_requests": MAX_AT_ONCE,
        "ray_actor_options": {"num_gpus": 1 if gpus else 0},
        "max_replicas_per_node": None if gpus else -(-replicas // machines),
    }
    return serve.deployment(Replica).options(**options).bind()
