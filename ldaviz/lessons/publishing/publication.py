"""Render a lesson's file as a job, one frame per step, so that a server can interleave it."""

import math
import time
from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

from ldaviz.errors import InputError
from ldaviz.lessons import library, slide_markup, validation
from ldaviz.lessons.file.lesson import MAX_LESSON_BYTES, Diagnostic, Lesson
from ldaviz.lessons.markdown import MarkdownRenderer
from ldaviz.lessons.playback import SlidePosition, resolve_slide
from ldaviz.lessons.publishing import document, sequences
from ldaviz.lessons.publishing.packing import SlidePacker
from ldaviz.lessons.publishing.static_frames import FrameRenderer
from ldaviz.lessons.slide_overlay import SlideOverlay
from ldaviz.model.jobs import Job, Steps
from ldaviz.server.cache import SizedTTLCache
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.router import Router
from ldaviz.ui.screen import NO_VOTE, Screen

MAX_FILE_MEGABYTES = 20  # which an e-mail can carry
SERVER_TIMEOUT_SECONDS = 120  # of CPU time
RETRY_DELAY_SECONDS = 10  # after a failure, during which requests get its error

# Yields the seconds to wait before the next step, which are positive while a screen is queued.
type _RenderSteps[Result] = Steps[Result, float]


class PublicationRequest(NamedTuple):
    router: Router  # without lesson overlays
    lesson: Lesson
    notation: str = "default"
    upload_store: UploadStore = UploadStore()  # by default one that holds no upload

    def get_screen(self, position: SlidePosition) -> Screen:
        return resolve_slide(self.router, position, self.upload_store).screen

    def iter_positions(self) -> Iterator[SlidePosition]:
        return (SlidePosition("", self.lesson, i + 1) for i in range(len(self.lesson.slides)))

    def iter_screens(self) -> Iterator[tuple[SlidePosition, Screen]]:
        """Yield each slide's screen, before and after the reveal."""
        for position in self.iter_positions():
            yield position, self.get_screen(position)
            yield position, self.get_screen(position.with_vote(NO_VOTE))

    def check_uploads(self) -> None:
        for position, screen in self.iter_screens():
            if screen.is_upload_missing():
                raise InputError(
                    f"Line {position.slide.line}: slide {position.number} needs an upload. Upload "
                    "it in the app, and publish the lesson there"
                )


class Publication:
    """A file in progress. Call `advance_work` until it has its `html` or an `error`."""

    def __init__(self, request: PublicationRequest, timeout_seconds: float = math.inf) -> None:
        self.request, self._timeout_seconds, self._lock = request, timeout_seconds, Lock()
        self._start_job()

    def _start_job(self) -> None:
        self.error = ""
        self.warnings: list[Diagnostic] = []
        self.rendered_slide_count = self.byte_count = 0
        self._cpu_seconds = self._last_work_time = 0.0
        self._job = Job(self._render_file())

    @property
    def html(self) -> str:
        return self._job.return_value or ""

    @property
    def is_finished(self) -> bool:
        return self._job.done or bool(self.error)

    def get_poll_delay(self) -> float:
        return self._job.last_yielded or 0

    def retry_after_failure(self) -> None:
        """Start again if the job failed at least `RETRY_DELAY_SECONDS` ago."""
        if self.error:
            with self._lock:
                if self.error and time.monotonic() - self._last_work_time >= RETRY_DELAY_SECONDS:
                    self._start_job()

    def advance_work(self) -> None:
        with self._lock:
            if self.is_finished:
                return
            start = time.thread_time()
            try:
                self._job.advance(until=lambda: self.get_poll_delay() > 0)
            except InputError as error:
                self.error = str(error)
            except Exception:
                self.error = f"Slide {self.rendered_slide_count + 1} could not be rendered"
                raise
            finally:
                self._last_work_time = time.monotonic()
            self._cpu_seconds += time.thread_time() - start
            if self._cpu_seconds >= self._timeout_seconds and not self.is_finished:
                self.error = (
                    f"Rendering took over {self._timeout_seconds:g} seconds by slide "
                    f"{self.rendered_slide_count + 1}. The command ldaviz publish has no such limit"
                )

    def _render_file(self) -> _RenderSteps[str]:
        request = self.request
        for position in request.iter_positions():  # cheap checks first, to fail early
            self._validate_slide(position, build_pages=False)
            yield 0
        self.warnings = validation.find_lesson_warnings(request.lesson)
        slides = []
        for position in request.iter_positions():
            slide = yield from self._render_slide(position)
            slides.append(slide)
            self.byte_count += len(slide.pack) + len((slide.handout + slide.solution).encode())
            self._check_size(self.byte_count)
            self.rendered_slide_count += 1
        self.warnings.sort()
        html = document.render_document(request.lesson, slides, request.notation)
        self.byte_count = len(html.encode())
        self._check_size(self.byte_count)
        return html

    def _render_slide(self, position: SlidePosition) -> _RenderSteps[document.PublishedSlide]:
        request, question = self.request, position.slide.question
        revealed = position.with_vote(NO_VOTE)
        before, after = request.get_screen(position), request.get_screen(revealed)
        yield from _finish_pending_work(before)
        first = FrameRenderer(SlideOverlay(before, position))
        packer = SlidePacker(request.notation)
        awaiting_frame = packer.add_frame(first) if question else None
        yield from _finish_pending_work(after)
        self._validate_slide(position, build_pages=True)

        differences = after.get_params().items() ^ before.get_params().items()
        revealed_changes = {name for name, _ in differences} if question and question.then else ()
        page = SlideOverlay(after, revealed).build_page()
        sequence = sequences.select_sequence(request.router, after, page, revealed_changes)
        if omitted := sequence.list_omitted_controls():
            message = f"on slide {position.number}, these controls are not in the file"
            self.warnings.append(
                Diagnostic(position.slide.line, f"{message}: {', '.join(omitted)}")
            )
        frames, printed = yield from self._pack_frames(sequence, revealed, packer)

        renderer = MarkdownRenderer.from_lesson(request.lesson, is_offline=True)
        has_slider = isinstance(sequence, sequences.SliderSequence)
        regions = {}
        for vote in ("", *position.valid_votes):
            voted = position.with_vote(vote)
            text = slide_markup.render_slide_text(voted, renderer, has_slider=has_slider)
            navigation = (
                t'<div class="slide-tools">{document.GLOSSARY_BUTTON}</div>'
                t"{slide_markup.render_slide_navigation(voted, renderer)}"
            )
            regions[vote] = [packer.add_fragment(text), packer.add_fragment(navigation)]
        index = {
            "regionsByVote": regions,
            "awaitingFrame": awaiting_frame,
            "frames": frames,
            "defaultChange": dict(sequence.default_change),
        }
        sections = document.render_handout_sections(position, renderer, first, printed)
        return document.PublishedSlide(packer.finish_pack(index), packer.needs_plotly, *sections)

    def _pack_frames(
        self, sequence: sequences.FrameSequence, position: SlidePosition, packer: SlidePacker
    ) -> _RenderSteps[tuple[list[dict[str, object]], FrameRenderer]]:
        """Return the index entries of the frames, and the renderer of the frame to print."""
        is_static = not isinstance(sequence, sequences.ExerciseSequence)
        entries, control_factories = [], []
        for frame in sequence.iter_frames():
            yield from _finish_pending_work(frame.screen)
            renderer = FrameRenderer(SlideOverlay(frame.screen, position), is_static=is_static)
            entry = packer.add_frame(renderer) | {"state": frame.state}
            if frame.is_initial:
                entry["isInitial"], initial_renderer = True, renderer
            if frame.accepted_interval:
                entry["acceptedInterval"] = frame.accepted_interval
            entries.append(entry)
            control_factories.append(frame.create_controls)
            self._check_size(self.byte_count + packer.byte_count)
        for entry, create_controls in zip(entries, control_factories, strict=True):
            entry["controls"] = packer.add_fragment(create_controls(len(entries)))
        is_last_printed = sequence.should_print_last_frame(len(entries))
        return entries, renderer if is_last_printed else initial_renderer

    def _validate_slide(self, position: SlidePosition, *, build_pages: bool) -> None:
        router, _, _, upload_store = self.request
        if errors := validation.find_slide_errors(
            router, position.slide, upload_store, build_pages=build_pages
        ):
            raise InputError(f"{errors[0]} (slide {position.number})")

    def _check_size(self, byte_count: int) -> None:
        if byte_count > MAX_FILE_MEGABYTES * 10**6:
            number = min(self.rendered_slide_count + 1, len(self.request.lesson.slides))
            raise InputError(
                f"The file passes {MAX_FILE_MEGABYTES} MB at slide {number}. Split the lesson, or "
                "give its slides fewer panels or smaller images"
            )


def get_publication(
    router: Router, lesson_name: str, notation: str, upload_store: UploadStore
) -> Publication:
    """Return the server's publication of a lesson. Visitors share it, unless it shows an upload."""
    request = PublicationRequest(router, library.load_lesson(lesson_name, upload_store), notation)
    if _NEEDS_UPLOAD(request):
        request = request._replace(upload_store=upload_store)
        request.check_uploads()
    publication = _PUBLICATIONS(request)
    publication.retry_after_failure()
    return publication


def _finish_pending_work(screen: Screen) -> _RenderSteps[None]:
    yield 0
    while screen.has_pending_work():
        screen.advance_work()
        yield screen.get_poll_delay()


_NEEDS_UPLOAD = SizedTTLCache[PublicationRequest, bool](
    lambda request: any(screen.needs_upload() for _, screen in request.iter_screens()),
    lambda _: MAX_LESSON_BYTES,
)
_PUBLICATIONS = SizedTTLCache[PublicationRequest, Publication](
    lambda request: Publication(request, SERVER_TIMEOUT_SECONDS),
    lambda publication: 4 * publication.byte_count + MAX_LESSON_BYTES,  # 4 bytes a character
)
