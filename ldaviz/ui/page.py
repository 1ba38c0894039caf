"""The content of a screen as data: a page, its layout, and its panels."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from ldaviz.figures.figure import Figure
from ldaviz.markup import Content
from ldaviz.scenes.scene import Scene

type Controls = Mapping[str, Content]  # by their names in `move=`


@dataclass(frozen=True)
class Panel:
    name: str  # its `data-slot`, and its name in `show=`
    title: Content
    render: Callable[[], Figure]  # called only if the panel is visible
    width: int = 1  # relative to its siblings in a row
    is_primary: bool = False  # placed first on a phone
    controls: Controls = frozendict()
    is_figure: bool = True  # whether it has the menu that enlarges and saves it
    scene: Scene | None = None  # the scene that it shows, if not the link's


def create_plain_panel(
    name: str, render: Callable[[], Figure], *, is_primary: bool = False
) -> Panel:
    """Return a panel with no title and no menu, such as a legend or a row of links."""
    return Panel(name, "", render, is_primary=is_primary, is_figure=False)


class Stack:
    """A node of the layout tree. `width` is relative to its siblings in a row."""

    kind: str  # its CSS class

    def __init__(self, *children: Panel | Stack, width: int = 1) -> None:
        self.children, self.width = children, width

    def iter_panels(self) -> Iterator[Panel]:
        for child in self.children:
            yield from child.iter_panels() if isinstance(child, Stack) else [child]

    def filter_panels(self, names: Collection[str]) -> Self:
        """Return the tree with only the panels in `names`, and with no empty descendant."""
        children: list[Panel | Stack] = []
        for child in self.children:
            if isinstance(child, Panel):
                children += [child] if child.name in names else []
            elif (subtree := child.filter_panels(names)).children:
                children.append(subtree)
        return type(self)(*children, width=self.width)

    def map_panels(self, transform: Callable[[Panel], Panel]) -> Self:
        children = (
            child.map_panels(transform) if isinstance(child, Stack) else transform(child)
            for child in self.children
        )
        return type(self)(*children, width=self.width)


class Row(Stack):
    """Children side by side, or one under another on a phone."""

    kind = "row"


class Pair(Stack):
    """Two panels to compare. They stay adjacent on a phone, and side by side if both are narrow."""

    kind = "pair"


class Column(Stack):
    kind = "column"


@dataclass(frozen=True)
class Page:
    title: Content
    description: Content  # omitted with `present=1`
    layout: Stack  # its drawings share the remaining height of the window
    tabs: Controls = frozendict()  # beside the title
    toolbar: Controls = frozendict()
    warning: Content = ""
    sidebar_note: Content = ""
    sidebar_controls: Controls = frozendict()  # under the sliders
    secondary_layout: Stack | None = None  # below the fold
    caption_parameters: Sequence[str] | None = None  # of a saved figure; default: the sliders
