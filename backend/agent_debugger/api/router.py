"""Routes encode their own answers, and name a `response_model` only for the OpenAPI document."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter


class Router(APIRouter):
    """Keeps those models from FastAPI until the document is wanted. Their validators would double the time to start."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._options = options
        self._added: list[tuple[str, Callable[..., Any], dict[str, Any]]] = []

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        self._added.append((path, endpoint, options))
        undocumented: dict[str, Any] = options | {"response_model": None, "responses": None}
        super().add_api_route(path, endpoint, **undocumented)

    def documented(self) -> APIRouter:
        router = APIRouter(**self._options)
        for path, endpoint, options in self._added:
            router.add_api_route(path, endpoint, **options)
        return router
