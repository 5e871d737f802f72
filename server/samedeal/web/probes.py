"""Routes for load balancers and monitoring."""

import os

from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.infra.redis.health import why_not_ready
from samedeal.protocol.errors import Refusal
from samedeal.web.answers import json_answer, refusal_answer
from samedeal.web.services import services_of

SHARED_METRICS = "PROMETHEUS_MULTIPROC_DIR"


async def alive(request: Request) -> Response:
    return json_answer({"status": "alive"})


async def ready(request: Request) -> Response:
    services = services_of(request)
    if services.stopping.is_set():
        return refusal_answer(Refusal.of("stopping"))
    if cause := await why_not_ready(services.store.database):
        return refusal_answer(Refusal.of("not_ready", problem=cause, retry_after_ms=500))
    return json_answer({"status": "ready"})


async def metrics(request: Request) -> Response:
    registry = REGISTRY
    if SHARED_METRICS in os.environ:
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


routes = [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)]
