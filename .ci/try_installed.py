"""Use the `trendcast` that is installed beside this Python, in an empty folder and without a network."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

programs = Path(sys.executable).parent
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    os.environ.pop("PREFECT_API_URL", None)
    os.environ |= {"PREFECT_HOME": folder, "DO_NOT_TRACK": "1"}
    subprocess.run([programs / "trendcast", "run", "--sample"], check=True)
    assert "3,783.22" in Path("reports/gspc_index_sample.html").read_text("utf-8")

    serve = [programs / "trendcast", "serve", "--sample", "--port", "0", "--reports-dir", "served"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as serving:
        try:
            os.environ["PREFECT_API_URL"] = next(line for line in serving.stderr if "API_URL" in line).split('"')[1]
            trigger = ["deployment", "run", "trend-forecast/daily", "--watch", "--watch-timeout", "120"]
            subprocess.run([programs / "prefect", *trigger], check=True, stdout=subprocess.DEVNULL)
        finally:
            serving.terminate()
            serving.communicate()
    assert Path("served/gspc_index_sample.html").exists()
print("The installed package ran the flow, and served it.")
