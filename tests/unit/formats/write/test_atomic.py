import errno

import pytest

from ldaviz import InputError
from ldaviz.formats.write.atomic import open_atomic_files


def test_files_appear_only_once_all_are_complete(tmp_path):
    paths = [tmp_path / "a", tmp_path / "b"]
    with open_atomic_files(paths, overwrite=False) as files:
        for file in files:
            file.write(b"new")
            file.flush()
        assert not any(path.exists() for path in paths)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "new", "b": "new"}


def test_interruption_preserves_old_file_and_removes_temporary(tmp_path):
    path = tmp_path / "a"
    path.write_text("old")

    def interrupt_write():
        with open_atomic_files([path], overwrite=True) as (file,):
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupt_write()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_file_created_concurrently_is_not_overwritten(tmp_path):
    path = tmp_path / "a"
    with (
        pytest.raises(InputError, match="exists already"),
        open_atomic_files([path], overwrite=False),
    ):
        path.write_text("theirs")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]


def test_overwrite_preserves_symlink_and_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    with open_atomic_files([link], overwrite=True) as (file,):
        file.write(b"new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_unwritable_directory_is_reported_by_target_name(tmp_path, monkeypatch):
    def deny_access(path, mode):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(type(tmp_path), "open", deny_access)  # root ignores permission bits
    with (
        pytest.raises(InputError, match=r"cannot write \S*result\.zip: Permission denied$"),
        open_atomic_files([tmp_path / "result.zip"], overwrite=False),
    ):
        pass
