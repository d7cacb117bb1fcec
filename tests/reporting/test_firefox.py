"""One look in Firefox, over WebDriver BiDi, which needs no driver."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from websockets.sync.client import connect

import trendcast
from loopback import unused_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DRAWN = """(async () => {
  const charts = [...document.querySelectorAll(".chart")];
  const isDrawn = (chart) => chart.querySelector(".scatterlayer path, .hm image");
  while (!charts.every(isDrawn)) await new Promise((go) => setTimeout(go, 50));
  return document.getElementById("replay-text").textContent;
})()"""


@pytest.fixture
def firefox():
    """Sends a command, and gives its result. All that the browser might fetch goes to a closed port."""
    profile, closed = Path("profile").resolve(), unused_port()
    settings = {"network.proxy.type": 1, "network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    settings |= {"network.dns.disabled": True, "app.normandy.enabled": False, "nimbus.rollouts.enabled": False}
    for scheme in ("http", "ssl"):
        settings |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": closed}
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in settings.items()), "utf-8"
    )
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:

                def send(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    return json.loads(socket.recv(timeout=60))["result"]

                yield send
        finally:
            process.terminate()


@pytest.mark.skipif(not FIREFOX, reason="there is no Firefox on PATH")
def test_firefox_draws_every_chart(firefox):
    firefox("session.new", capabilities={})
    tab = firefox("browsingContext.create", type="tab")["context"]
    firefox("browsingContext.navigate", context=tab, url=trendcast.report(sample=True).as_uri(), wait="complete")
    answer = firefox("script.evaluate", expression=DRAWN, target={"context": tab}, awaitPromise=True)
    assert answer["result"]["value"].startswith("On 31 December 2020 the close was 3,756.07.")
