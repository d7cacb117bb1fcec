import subprocess
import sys

import psutil

from waiting import eventually

PARENT = """
import os, time
from trendcast.running.workers import process_pool
with process_pool(2) as pool:
    pool.submit(time.sleep, 600)
    print(pool.submit(os.getpid).result(), flush=True)
    time.sleep(600)
"""


def test_a_killed_parent_leaves_no_workers():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        idle = int(parent.stdout.readline())
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert idle in [child.pid for child in children]

    def living():
        statuses = {each.pid: each.info["status"] for each in psutil.process_iter(["status"])}
        return [child for child in children if statuses.get(child.pid) not in (None, psutil.STATUS_ZOMBIE)]

    eventually(lambda: not living(), seconds=30)
