"""What every request passes first: its host, origin, password, size, rate and path."""

import logging
import re
import secrets
from collections.abc import Sequence
from typing import cast
from urllib.parse import parse_qs

from fastapi.exceptions import RequestValidationError
from starlette.concurrency import run_in_threadpool
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.types import ASGIApp

from assistant.ui.addresses import authority
from assistant.ui.limits import Refused
from assistant.ui.markup import render
from assistant.ui.visitors import Visitors
from assistant.ui.workspace import Workspace
from tools.runtime.context import explain
from tools.runtime.translations import Locale, Problem
from tools.runtime.validation import reason_for

FILES = re.compile(r"/(assets|static|page)/.*|/theme\.css|/manifest\.json")
# Gradio has many more routes (uploads, files, a proxy, monitoring). The page needs none of them.
CALLS = re.compile(r"/|/config|/api/.*|/gradio_api/(app_id|queue/join|queue/data)")
MAX_LOGIN_BYTES = 2000

# Gradio's HTML component compiles its own template, hence 'unsafe-eval'.
POLICY = (
    "default-src 'self'; script-src 'self' 'nonce-{nonce}' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "object-src 'none'; frame-src 'none'; frame-ancestors 'none'; "
    "base-uri 'self'; form-action 'self'"
)


class Gate(BaseHTTPMiddleware):
    """Gives each request that it admits a `state.workspace` and a `state.locale`."""

    def __init__(self, app: ASGIApp, visitors: Visitors, names: Sequence[str], port: int) -> None:
        super().__init__(app)
        self.visitors = visitors
        self.url = f"http://{authority(names[0], port)}/"
        self.hosts = {authority(name, port) for name in names}
        # Browsers share cookies between ports.
        self._cookie = f"granule-{port}"

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        workspace = self.visitors.find(request.cookies.get(self._cookie, ""))
        language = (workspace or self.visitors).assistant.settings.language
        locale = _preferred_locale(request) if language == "auto" else language
        request.state.workspace, request.state.locale = workspace, locale
        request.state.nonce = secrets.token_urlsafe(16)
        try:
            self._check_source(request)
            if workspace:
                response = await self._admit(request, workspace, call_next)
            else:
                response = await self._log_in(request)
        except Exception as error:
            if not isinstance(error, Problem):
                logging.getLogger(__name__).exception("A request failed")
            response = await as_response(request, error)
        cache = "private, no-cache" if FILES.fullmatch(request.url.path) else "no-store"
        response.headers.setdefault("Cache-Control", cache)
        response.headers["Content-Security-Policy"] = POLICY.format(nonce=request.state.nonce)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    def _check_source(self, request: Request) -> None:
        """Another site's page may link here, but can neither read nor send anything."""
        headers = request.headers
        if headers.get("host", "").lower() not in self.hosts:
            raise Refused(403, "sharing.foreign_host")
        origin = headers.get("origin")
        elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        opens_page = (request.url.path, headers.get("sec-fetch-dest")) == ("/", "document")
        if (origin and origin.partition("://")[2] not in self.hosts) or (
            elsewhere and not opens_page
        ):
            raise Refused(403, "sharing.foreign_origin")

    async def _log_in(self, request: Request) -> Response:
        if request.url.path != "/":
            raise Refused(401, "sharing.signed_out")
        locale = request.state.locale
        if request.method != "POST":
            return HTMLResponse(render("login", locale), 401)
        _check_size(request, MAX_LOGIN_BYTES)
        form = parse_qs((await request.body()).decode("latin-1"))
        try:
            token = await run_in_threadpool(self.visitors.admit, form.get("password", [""])[0])
        except Refused as refusal:
            page = render("login", locale, problem=refusal.phrase.render(locale))
            return HTMLResponse(page, refusal.status)
        response = RedirectResponse("/", 303)
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(self._cookie, token, httponly=True, secure=secure, samesite="lax")
        return response

    async def _admit(
        self, request: Request, workspace: Workspace, call_next: RequestResponseEndpoint
    ) -> Response:
        path = request.scope["path"]
        if FILES.fullmatch(path) and request.method == "GET":
            return await call_next(request)
        if not CALLS.fullmatch(path):
            raise Refused(404, "sharing.no_route")
        workspace.limits.requests.spend()
        _check_size(request, workspace.limits.request_bytes)
        if path == "/gradio_api/queue/join":
            self.visitors.claim(workspace, (await request.json())["session_hash"])
        elif path == "/gradio_api/queue/data":
            self.visitors.claim(workspace, request.query_params.get("session_hash", ""))
        elif path == "/" and request.method == "POST":
            return RedirectResponse("/", 303)
        elif path == "/":
            return await _index(request, call_next)
        return await call_next(request)


async def as_response(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = Refused(422, "page.invalid", field=fault["loc"][-1], fault=reason_for(fault))
    status = error.status if isinstance(error, Refused) else 400
    return JSONResponse({"problem": explain(error).render(request.state.locale)}, status)


async def _index(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """Gradio's page with Granule's head, and the nonce on each script that came with it."""
    # Gradio would compress the page, and take its own address from X-Forwarded-Host.
    dropped = (b"accept-encoding", b"x-forwarded-host")
    request.scope["headers"] = [it for it in request.scope["headers"] if it[0] not in dropped]
    request.scope["query_string"] = b""
    response = cast(StreamingResponse, await call_next(request))
    page = b"".join([cast(bytes, chunk) async for chunk in response.body_iterator]).decode()
    page = page.replace("<script", f'<script nonce="{request.state.nonce}"')
    page = page.replace("</head>", render("head", request.state.locale) + "</head>", 1)
    return HTMLResponse(page, response.status_code)


def _check_size(request: Request, limit: int) -> None:
    if "transfer-encoding" in request.headers:
        raise Refused(411, "sharing.too_large", limit=limit / 10**6)
    if int(request.headers.get("content-length", 0)) > limit:
        raise Refused(413, "sharing.too_large", limit=limit / 10**6)


def _preferred_locale(request: Request) -> Locale:
    """Browsers list languages best first."""
    known = re.search(r"\b(en|zh)\b", request.headers.get("accept-language", "").lower())
    return "zh" if known and known[1] == "zh" else "en"
