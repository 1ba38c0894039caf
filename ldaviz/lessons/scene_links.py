"""Convert between the scene links of a lesson file and the links of the app."""

from dataclasses import replace
from urllib.parse import urlsplit

from ldaviz.errors import InputError
from ldaviz.lessons.file.lesson import Lesson, Slide
from ldaviz.scenes.link import join_link, read_query, split_link
from ldaviz.ui.router import Router
from ldaviz.ui.screen import CLIENT_SCOPED_PARAMETERS, Screen

LESSONS_PATH = "lessons"  # lists the lessons, and is the path of a slide with no scene
_SESSION_PARAMETERS = frozenset(
    ("lesson", "slide", "vote", "based_on", "resume", "share", *CLIENT_SCOPED_PARAMETERS)
)


def normalize_link(router: Router, target: str) -> str:
    """Return the app's link for `target`: a path, or a URL with any host and base path."""
    address, params = split_link(target)
    has_host = "://" in address or ":" in address.partition("/")[0]
    try:
        url_path = urlsplit(address if "://" in address else f"//{address}").path
    except ValueError:
        raise InputError(f"“{address[:40]}” is not a valid address") from None
    path = url_path if has_host else address
    page = path.rstrip("/").rpartition("/")[2].lower()
    pages = [screen.path for screen in router.screens if screen.path != LESSONS_PATH]
    if page not in pages and (page == "start" or (has_host and path.endswith("/"))):
        page = ""
    if page not in pages:
        choices = ", ".join(f"/{name}" for name in pages)
        raise InputError(f"a scene cannot be on the page “{page[:40]}”; there are {choices}")
    return join_link(page, _drop_session_params(params))


def get_slide_link(router: Router, slide: Slide, *, is_revealed: bool) -> str | None:
    """Return the link of the scene that `slide` shows before or after the reveal, if any."""
    question = slide.question
    if not slide.scene or (question and question.hides_scene and not is_revealed):
        return None
    link = normalize_link(router, slide.scene.target)
    if not (is_revealed and question and question.then):
        return link
    target = question.then.target
    if "/" in target.partition("?")[0].partition("=")[0]:  # a whole link, not only a query
        return normalize_link(router, target)
    path, params = split_link(link)
    return join_link(path, params | _drop_session_params(read_query(target.removeprefix("?"))))


def get_scene_link(screen: Screen) -> str:
    """Return the link of `screen` without session state or the parameters of other pages."""
    params = replace(screen, carried_params={}).get_params()
    return join_link(screen.path, _drop_session_params(params))


def is_last_scene(lesson: Lesson, screen: Screen) -> bool:
    """Return whether the last slide of `lesson` shows `screen`."""
    scene = lesson.slides[-1].scene if lesson.slides else None
    return scene is not None and split_link(scene.target[1:]) == split_link(get_scene_link(screen))


def _drop_session_params(params: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in params.items() if name not in _SESSION_PARAMETERS}
