import pytest
from axes.models import AccessAttempt

from common.accounts import entry_link
from common.ranges import range_reply

CONTENT = bytes(range(256)) * 2000


@pytest.mark.parametrize(
    ("header", "status", "start", "end"),
    [
        ("bytes=0-1", 206, 0, 2),
        ("bytes=0-", 206, 0, 262_144),
        ("bytes=-10", 206, 511_990, 512_000),
        ("bytes=511000-999999", 206, 511_000, 512_000),
        ("bytes=512000-", 416, 0, 0),
        ("nonsense", 200, 0, 512_000),
    ],
)
def test_ranges(rf, tmp_path, header, status, start, end):
    (tmp_path / "a").write_bytes(CONTENT)
    reply = range_reply(rf.get("/", headers={"Range": header}), tmp_path / "a")
    assert (reply.status_code, reply.content) == (status, CONTENT[start:end])
    if status == 206:
        assert reply["Content-Range"] == f"bytes {start}-{end - 1}/512000"


def test_an_admin_link_survives_a_scanner_and_works_once(db, client):
    link = entry_link("admin", administrator=True)
    client.get(link)
    assert "login" in client.get("/admin/")["Location"]
    client.post(link)
    assert client.get("/admin/")["Location"] == "/admin/studies/study/"
    assert client.post(link).status_code == 403


def test_a_failed_sign_in_stores_no_address(db, client):
    client.post("/admin/login/", {"username": "someone", "password": "wrong"}, REMOTE_ADDR="127.0.0.9")
    assert [attempt.ip_address for attempt in AccessAttempt.objects.all()] == [None]


def test_a_large_request_is_refused_unread_unless_a_researcher_sends_it(client, researchers):
    def status(megabytes):
        return client.get("/", CONTENT_LENGTH=str(megabytes * 10**6)).status_code

    assert (status(60), status(61)) == (200, 413)
    client.force_login(researchers[0])
    assert (status(5000), status(5001)) == (200, 413)
