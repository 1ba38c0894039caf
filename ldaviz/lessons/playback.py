"""Resolve a slide to its screen. The link names the slide, and the values changed on it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256

from ldaviz.errors import InputError
from ldaviz.lessons.file.lesson import Lesson, Slide
from ldaviz.lessons.scene_links import LESSONS_PATH, get_scene_link, get_slide_link
from ldaviz.scenes.link import join_link, split_link
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.router import ResolvedRoute, Router
from ldaviz.ui.screen import ANSWER_LETTERS, CLIENT_SCOPED_PARAMETERS, NO_CONTROLS, NO_VOTE, View

POSITION_PARAMETERS = frozenset(("lesson", "slide", "vote"))
_SCENE_INDEPENDENT_PARAMETERS = (*CLIENT_SCOPED_PARAMETERS, "share")


@dataclass(frozen=True)
class SlidePosition:
    lesson_name: str
    lesson: Lesson
    number: int  # 1-based
    vote: str = ""  # one of `valid_votes`, or "" before the reveal

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.number - 1]

    @property
    def valid_votes(self) -> list[str]:
        question = self.slide.question
        return [NO_VOTE, *ANSWER_LETTERS[: len(question.answers)]] if question else []

    @property
    def is_awaiting_vote(self) -> bool:
        return self.slide.question is not None and not self.vote

    def with_vote(self, vote: str) -> SlidePosition:
        """Return the position with `vote`, or with no vote if that is invalid on this slide."""
        return replace(self, vote=vote if vote in self.valid_votes else "")

    def get_params(self) -> dict[str, str]:
        vote = {"vote": self.vote} if self.vote else {}
        return {"lesson": self.lesson_name, "slide": str(self.number), **vote}


def resolve_position(view: View, lesson: Lesson) -> SlidePosition:
    number = min(max(view.slide, 1), len(lesson.slides))
    return SlidePosition(view.lesson, lesson, number).with_vote(view.vote)


def resolve_slide(
    base_router: Router, position: SlidePosition, upload_store: UploadStore
) -> ResolvedRoute:
    """Return the slide's screen as the lesson file specifies it."""
    try:
        link = get_slide_link(
            base_router, position.slide, is_revealed=not position.is_awaiting_vote
        )
    except InputError as error:
        route = base_router.resolve_link(LESSONS_PATH, upload_store)
        return route._replace(notices=[f"In this slide, {error}."])
    return base_router.resolve_link(LESSONS_PATH if link is None else link, upload_store)


def resolve_modified_slide(
    base_router: Router,
    position: SlidePosition,
    link: str,
    upload_store: UploadStore,
    change: Mapping[str, str],
) -> ResolvedRoute:
    """Return the slide's screen with the values of `link` and `change` applied."""
    original = resolve_slide(base_router, position, upload_store)
    scene_link = get_scene_link(original.screen)
    path, slide_params = split_link(scene_link)
    link_path, link_params = split_link(link)
    # After an edit to the file or to slide=, the link holds the values of another scene.
    scene_hash = sha256(scene_link.encode()).hexdigest()[:6] if path != LESSONS_PATH else ""
    is_same_scene = link_path == path and link_params.get("based_on", scene_hash) == scene_hash
    is_interactive = is_same_scene and path != LESSONS_PATH and not position.is_awaiting_vote
    if not is_interactive or change.keys() & POSITION_PARAMETERS:
        link_params = select_params(link_params, _SCENE_INDEPENDENT_PARAMETERS)
        change = select_params(change, _SCENE_INDEPENDENT_PARAMETERS)
    params = slide_params | select_params(link_params, link_params.keys() - POSITION_PARAMETERS)
    params["move"] = NO_CONTROLS if position.is_awaiting_vote else slide_params.get("move", "")
    params["based_on"] = scene_hash
    route = base_router.resolve_link(
        join_link(path, params | position.get_params()), upload_store, change
    )

    # A value changed back to its default stays in the link, or the slide's value would return.
    screen, screen_params = route.screen, route.screen.get_params()
    default_params = {
        name: screen.get_record(name).format_value(name)
        for name in slide_params
        if name not in screen_params
    }
    screen = replace(screen, carried_params={**screen.carried_params, **default_params})
    return ResolvedRoute(screen, [*original.notices, *route.notices])


def select_params(params: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: text for name, text in params.items() if name in names}
