import os
import stat
import subprocess
import sys

import pytest

from tfvis.errors import TfvisError
from tfvis.files import check_destination, write_file


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.csv").write_bytes(b"old")
    return tmp_path / "old.csv"


def test_an_existing_file_is_replaced_only_when_asked(old):
    with pytest.raises(TfvisError, match="already exists") as refusal:
        write_file(old, b"new")
    assert refusal.value.flag == "--overwrite"
    assert old.read_bytes() == b"old"
    write_file(old, "né", overwrite=True)
    assert old.read_bytes() == "né".encode()
    assert list(old.parent.iterdir()) == [old]


def test_a_tilde_is_the_home_folder(old, monkeypatch):
    monkeypatch.setenv("HOME", str(old.parent))
    with pytest.raises(TfvisError, match="already exists"):
        check_destination("~/old.csv", overwrite=False)
    write_file("~/new.csv", b"new")
    assert old.with_name("new.csv").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "is a folder"), ("missing/x.csv", "no folder"), ("old.csv/x.csv", "no folder")],
)
def test_a_destination_that_cannot_work_is_refused_first(old, name, message):
    with pytest.raises(TfvisError, match=message):
        check_destination(old.parent / name, overwrite=True)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_what_is_read_only_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(TfvisError, match="it is read-only"):
        check_destination(old, overwrite=True)
    (old.parent / "locked").mkdir(mode=0o555)
    with pytest.raises(TfvisError, match="locked is read-only"):
        check_destination(old.parent / "locked" / "x.csv")


def test_a_link_and_the_permissions_stay(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with pytest.raises(TfvisError, match="already exists"):
        write_file(link, b"new")
    write_file(link, b"new", overwrite=True)
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o600)


def test_a_failed_write_leaves_the_old_file_whole(old):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(TfvisError, match="file too large"):
            write_file(old, b"x" * 5000, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_standard_output_is_written_where_the_shell_sent_it(old):
    program = "from tfvis.files import write_file; write_file('/dev/stdout', ' and new')"
    with old.open("ab") as appended:
        subprocess.run([sys.executable, "-c", program], stdout=appended, check=True)
    assert old.read_bytes() == b"old and new"
