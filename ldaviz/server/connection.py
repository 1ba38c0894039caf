"""Serve the frame requests of one browser tab."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from ldaviz.errors import InputError
from ldaviz.scenes.link import read_query
from ldaviz.server import draft_sync
from ldaviz.server.client_token import get_upload_store
from ldaviz.server.protocol import SERVER_ID, FrameRequest, create_error_response, parse_request
from ldaviz.server.scheduler import ClientQueue, FairQueueExecutor
from ldaviz.ui.figure_export import export_figure
from ldaviz.ui.frames import render_frame
from ldaviz.ui.router import ResolvedRoute, Router, format_rejection
from ldaviz.ui.screen import CommandResult

# Rendering holds the GIL, so a second thread would gain nothing. Work slices mostly release it.
_RENDER_EXECUTOR = FairQueueExecutor(1, "render")
_SLOW_RENDER_EXECUTOR = FairQueueExecutor(1, "slow render")  # of large tables, mostly in NumPy
_WORK_EXECUTOR = FairQueueExecutor(2, "work")
_MAX_PENDING_EDITS = 20  # more than a page has inputs


class RenderConnection:
    """A tab's position in the schedulers. `addresses` are the server's public URLs."""

    def __init__(
        self, router: Router, cookies: Mapping[str, str], addresses: Sequence[str] = ()
    ) -> None:
        self._router, self._cookies, self._addresses = router, cookies, addresses
        self._render_queue = ClientQueue(_RENDER_EXECUTOR, _SLOW_RENDER_EXECUTOR)
        self._work_queue = ClientQueue(_WORK_EXECUTOR)

    async def handle_request(self, body: str | bytes) -> str:
        """Return the JSON response to a `FrameRequest`: a frame, an exported figure or an error."""
        try:
            return await self._create_response(parse_request(body, FrameRequest))
        except Exception as error:
            return json.dumps(create_error_response(error))

    async def _create_response(self, request: FrameRequest) -> str:
        store = get_upload_store(self._cookies, request.token)
        if request.draft is None and draft_sync.is_draft_stale(store, request.draft_hash):
            return json.dumps({"needs_draft": True})
        draft_error = (
            "" if request.draft is None else draft_sync.restore_draft(store, request.draft)
        )
        route = self._router.apply_change(request.link, store, read_query(request.change))
        has_commands = request.command or request.pending_edits
        if not has_commands and route.screen.has_pending_work():
            await self._work_queue.run_job(route.screen.advance_work, request.is_background)
        job = partial(self._render_response, request, route, draft_error)
        return await self._render_queue.run_job(job, request.is_background)

    def _render_response(
        self, request: FrameRequest, route: ResolvedRoute, draft_error: str
    ) -> str:
        if request.export:
            return json.dumps(export_figure(route.screen, request.export))
        route, effects = run_commands(self._router, route, request, draft_error)
        frame = render_frame(
            self._router,
            route,
            self._addresses,
            is_preview=request.is_preview,
            is_narrow=request.is_narrow,
        )
        return json.dumps({**frame, **effects, "server_id": SERVER_ID})


def run_commands(
    router: Router, route: ResolvedRoute, request: FrameRequest, draft_error: str = ""
) -> tuple[ResolvedRoute, dict[str, object]]:
    """Run the pending edits of `request` and then its command.

    Return the resulting route, and the `draft` to store and the `file` to download, if any. With a
    `draft_error`, the server lacks the browser's draft and rejects the router's commands.
    """
    queries = list(filter(None, [*request.pending_edits[:_MAX_PENDING_EDITS], request.command]))
    if not queries:
        return route, {}
    screen, notices, result = route.screen, list(route.notices), CommandResult()
    effects: dict[str, object] = {}
    for query in queries:
        command = read_query(query)
        try:
            screen_result = screen.run_command(command)
            if draft_error and not screen_result:
                raise InputError(draft_error)
            latest = screen_result or router.run_command(screen, command)
            if latest.draft is not None:
                effects["draft"] = draft_sync.store_draft(screen.upload_store, latest.draft)
        except InputError as error:
            # The input may be gone from the page, so the notice returns its text.
            text = command.get("text") if query in request.pending_edits else ""
            unsaved = f"{str(error).rstrip('.')}, so this was not saved: {text}"
            notices.append(unsaved if text else format_rejection(error))
        else:
            result = latest
            notices += filter(None, [result.notice])
    link = screen.get_link() if result.link is None else result.link
    updated = router.resolve_link(link, screen.upload_store, result.change)
    if result.file:
        effects["file"] = result.file
    return updated._replace(notices=notices, is_rejected=route.is_rejected), effects
