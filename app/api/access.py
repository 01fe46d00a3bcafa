"""Who may ask: the token, the browser's cookie, and the refusal of other sites' requests."""

import hashlib
import secrets
from importlib.resources import files
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scalerel.app.api.refusals import refusal

# Plotly styles its figures inline, and its WebGL traces compile functions.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": CONTENT_POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache, private",
}
_COOKIE_SECONDS = 30 * 86400


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


class Keys:
    def __init__(self, token: str) -> None:
        self.token = token
        digest = hashlib.sha512(b"scalerel cookie " + token.encode(errors="replace")).hexdigest()
        # Cookies ignore ports, so two servers on one host need names of their own.
        self.cookie_name, self.cookie = f"scalerel-{digest[:8]}", digest[64:]
        self._single_use: str | None = None

    def single_use(self) -> str:
        """A key for a browser's command line, which the machine's other users can read."""
        self._single_use = secrets.token_hex(24)
        return self._single_use

    def logs_in(self, given: str) -> bool:
        if self._single_use is not None and _same(given, self._single_use):
            self._single_use = None
            return True
        return _same(given.strip(), self.token)


def _is_from_another_site(request: Request) -> bool:
    """Another port of this host is another site too, though it is sent our cookie."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        opens_page = request.method == "GET" and request.url.path in ("/", "/docs")
        return site not in ("same-origin", "none") and not opens_page
    return origin is not None and urlsplit(origin).netloc != request.headers.get("host")


class Gate:
    """Lets nothing but the health check and the log-in pass without the token."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app = app
        self._keys = keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._intercept(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        keys, path = self._keys, request.scope["path"]
        if path == "/api/health":
            return None
        if path == "/" and keys.logs_in(request.query_params.get("token", "")):
            redirect = RedirectResponse("/", 303)
            secure = request.scope["scheme"] == "https"
            redirect.set_cookie(
                keys.cookie_name, keys.cookie, _COOKIE_SECONDS, httponly=True, secure=secure
            )
            return redirect
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(token.strip(), keys.token):
            return None
        if _same(request.cookies.get(keys.cookie_name, ""), keys.cookie):
            if _is_from_another_site(request):
                return refusal(403, "Another site cannot use this browser's log-in.")
            return None
        if path in ("/", "/docs"):
            return HTMLResponse(files("scalerel").joinpath("frontend/login.html").read_bytes(), 401)
        return refusal(
            401,
            "Send the header `Authorization: Bearer TOKEN`, or open the link that "
            "`scalerel serve` printed, which ends in the token.",
            {"www-authenticate": "Bearer"},
        )
