"""The progress bar of long computations."""

import sys
from typing import NoReturn

lazy from tqdm import tqdm

_DELAY_SECONDS = 1.0


def create_progress_bar(title: str, unit: str, total: int | None) -> tqdm[NoReturn]:
    """Return a transient bar that appears after a second, on a terminal or in a notebook."""
    # A notebook's stream is not a terminal, but renders the text bar, which needs no widgets.
    # With disable=None, tqdm tests whether stderr is a terminal.
    disable = False if "ipykernel" in sys.modules else None
    return tqdm(
        desc=title, unit=f" {unit}", total=total, delay=_DELAY_SECONDS, leave=False, disable=disable
    )
