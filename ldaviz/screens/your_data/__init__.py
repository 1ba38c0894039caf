"""Your data: the topics of a visitor's text, and documents simulated from labelled tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ldaviz.formats.read.sources import SourceFile
from ldaviz.screens.shared import INFERENCE_GROUP
from ldaviz.screens.your_data.view import YourDataView
from ldaviz.ui.page import Page
from ldaviz.ui.screen import CommandResult, Download, Screen

# These load pandas and the readers, which the other pages do not need.
lazy from ldaviz.screens.your_data.changes import expand_change
lazy from ldaviz.screens.your_data.layout import build_page
lazy from ldaviz.screens.your_data.tasks import TaskGraph
lazy from ldaviz.screens.your_data.transfers import accept_upload, build_download, delete_uploads

DELETE_COMMAND = frozendict(do="delete-upload")
# Each poll renders a frame, so a tab far back in the queue polls less often.
_POLL_SECONDS_PER_POSITION, _MAX_POLL_SECONDS = 0.25, 2


@dataclass(frozen=True)
class YourData(Screen):
    path = "your-data"
    name = "Your data"
    group = INFERENCE_GROUP
    view_type = YourDataView
    max_upload_bytes = 150 * 2**20  # of a saved fit; the readers have their own limit

    view: YourDataView

    def __post_init__(self) -> None:
        if self.view.fit_seed >= 0:
            object.__setattr__(self, "scene", replace(self.scene, seed=self.view.fit_seed))
            object.__setattr__(self, "view", replace(self.view, fit_seed=-1))

    def get_navigation_params(self) -> dict[str, str]:
        """Add the fit's seed and method, so that the visitor returns to the same topics."""
        params, view = self.get_params(), self.view
        if view.text_file or view.labelled_file or view.signatures:
            params |= {"fit_seed": str(self.scene.seed), "fit_method": view.method}
        return params

    def create_task_graph(self) -> TaskGraph:
        return TaskGraph(self.view, self.scene.seed, self.upload_store)

    def build_page(self) -> Page:
        return replace(build_page(self.create_task_graph()), title=self.name)

    def get_slider_names(self) -> list[str]:
        if self.is_upload_missing():
            return []
        if self.view.is_labelled:
            return ["strength"]
        return ["topics", "relevance"] if self.view.tab == "topics" else ["topics"]

    def has_pending_work(self) -> bool:
        return self.create_task_graph().find_pending_task() is not None

    def advance_work(self) -> None:
        self.create_task_graph().advance()

    def get_poll_delay(self) -> float:
        position = self.create_task_graph().get_queue_position()
        return min(position * _POLL_SECONDS_PER_POSITION, _MAX_POLL_SECONDS)

    def expand_change(self, change: Mapping[str, str]) -> Mapping[str, str]:
        return expand_change(self.create_task_graph(), change)

    def accept_upload(self, files: Sequence[SourceFile]) -> CommandResult:
        return accept_upload(self, files)

    def run_command(self, command: Mapping[str, str]) -> CommandResult | None:
        return delete_uploads(self) if command == DELETE_COMMAND else None

    def build_download(self, name: str) -> Download:
        return build_download(self)

    def uses_upload_store(self) -> bool:
        """The example's fit must stay too: the next fit takes its topic ids from it."""
        return True

    def needs_upload(self) -> bool:
        return bool(self.view.upload_key)

    def is_upload_missing(self) -> bool:
        return self.needs_upload() and self.create_task_graph().workspace is None
