"""The dashboard and the OpenAPI page, from installed files alone."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

from scalerel.app.api.access import CONTENT_POLICY


def _installed(package: str, name: str) -> Path:
    return Path(str(files(package) / name)).resolve()


def add_pages(app: FastAPI) -> None:
    frontend = _installed("scalerel", "frontend")
    plotly = StaticFiles(directory=_installed("plotly", "package_data"))

    @app.get("/", include_in_schema=False)
    def dashboard() -> FileResponse:
        return FileResponse(frontend / "index.html")

    @app.get("/docs", include_in_schema=False)
    def openapi_page() -> HTMLResponse:
        page = get_swagger_ui_html(
            openapi_url="/openapi.json",
            title="scalerel REST",
            swagger_js_url="/swagger/swagger-ui-bundle.js",
            swagger_css_url="/swagger/swagger-ui.css",
            swagger_favicon_url="/static/icon.svg",
            swagger_ui_parameters={"validatorUrl": None},
        )
        # This page starts itself with an inline script, and shows nothing that a user wrote.
        policy = CONTENT_POLICY.replace("script-src", "script-src 'unsafe-inline'")
        page.headers["content-security-policy"] = policy
        return page

    @app.get("/static/plotly.min.js", include_in_schema=False)
    async def plotly_script(request: Request) -> Response:
        return await plotly.get_response("plotly.min.js", request.scope)

    app.mount("/static", StaticFiles(directory=frontend))
    app.mount("/swagger", StaticFiles(directory=_installed("fastapi_swagger", "resources")))
