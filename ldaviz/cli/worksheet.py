"""`ldaviz worksheet`: write a homework sheet per student, and its key."""

import secrets
from pathlib import Path

import click

from ldaviz.errors import InputError
from ldaviz.exercises.roster import read_roster
from ldaviz.exercises.worksheet import write_worksheets
from ldaviz.figures.labels import format_count
from ldaviz.formats.write.atomic import open_atomic_files
from ldaviz.notation import NOTATIONS


@click.command
@click.argument("roster", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    required=True,
    help="The zip to write.",
)
@click.option(
    "--secret",
    metavar="TEXT",
    envvar="LDAVIZ_SECRET",
    help="Determines the numbers, with each id. Default: a random one, stored for reruns.",
)
@click.option("--id-column", metavar="NAME", help="Default: a column named like “Student ID”.")
@click.option(
    "--notation",
    type=click.Choice(list(NOTATIONS)),
    default="default",
    help="blei: the symbols of Blei, Ng and Jordan.",
)
@click.option("--force", is_flag=True, help="Replace the zip if it exists.")
def worksheet(
    roster: Path, out: Path, secret: str | None, id_column: str | None, notation: str, force: bool
) -> None:
    """Write a printable sheet for each student in ROSTER, and a key with worked solutions."""
    if secret is not None and not secret.strip():
        raise click.UsageError("--secret is empty")
    try:
        students = read_roster(roster, id_column)
    except InputError as error:
        raise InputError(f"{roster}: {error}") from None
    secret_path = Path(click.get_app_dir("ldaviz"), "worksheet-secret")
    with open_atomic_files([out], force) as (file,):
        write_worksheets(file, students, secret or _load_secret(secret_path), notation)
    click.echo(f"Wrote {format_count(len(students), 'sheet')} and the key to {out}.")
    if secret is None:
        click.echo(f"The numbers follow from the secret in {secret_path}.")


def _load_secret(path: Path) -> str:
    """Return the stored secret, which is created on first use and readable only by its owner."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    if not path.read_text("utf-8").strip():
        path.write_text(secrets.token_hex(16) + "\n", "utf-8")
    return path.read_text("utf-8").strip()
