import http.client
import socket
from pathlib import Path

import pytest

from trendcast import TrendcastError
from trendcast_flows.report_server import served_reports


def test_only_the_folders_own_pages_are_served():
    Path("reports/inner").mkdir(parents=True)
    for name in ("index.html", "a b.json", "trendcast.toml", "inner/a.json", ".draft.html", "../outside.html"):
        Path("reports", name).write_bytes(name.encode())
    Path("reports/link.html").symlink_to("../outside.html")
    with served_reports(Path("reports").resolve(), "127.0.0.1", [0]) as site:

        def get(path):
            connection = http.client.HTTPConnection(site.removeprefix("http://"))
            connection.request("GET", path)
            with connection.getresponse() as reply:
                return reply.read() if reply.status == 200 else reply.status

        assert [get("/"), get("/a%20b.json?x")] == [b"index.html", b"a b.json"]
        hidden = "../outside.html %2e%2e/outside.html link.html trendcast.toml inner/ inner/a.json .draft.html %00"
        assert {get(f"/{path}") for path in [*hidden.split(), "a" * 300 + ".html"]} == {404}


def test_a_port_that_is_taken_gives_way_or_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with served_reports(Path.cwd(), "127.0.0.1", [port, 0]) as site:
            assert not site.endswith(f":{port}")
        with pytest.raises(TrendcastError, match=f"port {port}"), served_reports(Path.cwd(), "127.0.0.1", [port]):
            pass
