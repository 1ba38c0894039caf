"""`ldaviz`: serve the dashboard."""

import os
from pathlib import Path

import click

from ldaviz.errors import InputError
lazy from ldaviz.cli.publish import load_validated_lesson
lazy from ldaviz.lessons import library
lazy from ldaviz.server.streamlit_compat import run_cli


class _ServeCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Repeat `--lessons` for each name up to the next flag, as a shell expands `*.md`."""
        expanded: list[str] = []
        for arg in args:
            if expanded[-2:-1] == ["--lessons"] and not arg.startswith("-"):
                expanded.append("--lessons")
            expanded.append(arg)
        return super().parse_args(ctx, expanded)


@click.command(cls=_ServeCommand, context_settings={"ignore_unknown_options": True})
@click.version_option(package_name="ldaviz", message="%(prog)s %(version)s")
@click.option(
    "--lessons",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE_OR_DIRECTORY...",
    help="Offer these lessons to every visitor.",
)
@click.argument("flags", nargs=-1, type=click.UNPROCESSED, metavar="[STREAMLIT FLAGS]")
def serve(flags: tuple[str, ...], lessons: tuple[Path, ...]) -> None:
    """Serve the dashboard that shows how LDA generates documents.

    \b
    ldaviz                           serve it to this computer alone
    ldaviz --server.port 8600        any flag of `streamlit run` passes through
    ldaviz --server.address 0.0.0.0  open it to your network
    ldaviz generate --help           write a corpus with a known truth instead
    ldaviz fit --help                find the topics of your own text instead
    ldaviz publish --help            turn a lesson into one HTML file
    ldaviz worksheet --help          write homework sheets and their key
    """
    if flags and not flags[0].startswith("-"):
        raise click.UsageError(
            f"there is no command {flags[0]!r}; try generate, fit, publish or worksheet"
        )
    if lessons:
        _register_lessons(lessons)
    run_cli(["run", str(find_app_path()), *flags])


def _register_lessons(paths: tuple[Path, ...]) -> None:
    """Validate the lessons at `paths` before serving, and pass them on to the server."""
    if not all(map(library.is_readme, paths)):  # `*.md` matches it too
        paths = tuple(path for path in paths if not library.is_readme(path))
    for path in paths:
        files = library.find_lesson_files([path])
        if not files:
            raise InputError(f"{path} holds no lesson; their names end in .md")
        for lesson_path in files.values():
            load_validated_lesson(lesson_path)
    os.environ[library.LESSON_PATH_VARIABLE] = os.pathsep.join(
        str(path.absolute()) for path in paths
    )


def find_app_path() -> Path:
    """Return the dashboard's script: in an installed package, or at the root of a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "dashboard" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
