"""The nginx example in the manual, run as it stands but for its paths and ports."""

import gzip
import re
import shutil
import socket
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from support.environment import ROOT, need
from support.server import served

pytestmark = pytest.mark.slow

HOST = "rules.example.org"
MANUAL = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
CACHE = re.search(r"proxy_cache_path (\S+)", EXAMPLE)[1]
MAIN = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; add_header X-Cache $upstream_cache_status;
    client_body_temp_path t1; proxy_temp_path t2; fastcgi_temp_path t3;
    uwsgi_temp_path t4; scgi_temp_path t5;
    include rules.conf;
}
"""
TITLES = [f"The Rather Long Name of the Rule with the Number {n}" for n in range(200)]


@pytest.fixture
def get(binder, write, tmp_path):
    need(shutil.which("nginx"), "nginx is not on the path")
    text = "".join(f"# {title}\n\nPay {n} coins.\n\n" for n, title in enumerate(TITLES))
    binder.add(write("core.md", text), game="Coins")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def get(path, **headers):
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as conn:
            conn.request("GET", path, headers={"Host": HOST} | headers)
            reply = conn.getresponse()
            return reply.status, reply.getheader("X-Cache"), reply.read()

    with served(binder.path, "--allow-host", HOST) as (_, url):
        example = re.sub(r":800[12]\b", f":{urlsplit(url).port}", EXAMPLE)
        example = example.replace("listen 80;", f"listen 127.0.0.1:{port};")
        write("rules.conf", example.replace(CACHE, str(tmp_path / "cache")))
        command = ["nginx", "-p", tmp_path, "-e", "stderr", "-c", write("nginx.conf", MAIN)]
        with subprocess.Popen(command) as nginx:
            try:
                while not (tmp_path / "nginx.pid").exists():
                    assert nginx.poll() is None
                    time.sleep(0.02)
                yield get
            finally:
                nginx.terminate()


def test_the_example_carries_full_screens_shares_its_cache_and_hides_sql(get, exported):
    if Path("/etc/debian_version").exists():
        assert Path(CACHE).parent.is_dir()  # nginx makes only the last folder
    for count in (105, 200):
        pins = urlencode({"pin": list(exported())[:count]}, doseq=True)
        status, _, page = get(f"/-/rules/-/screen?{pins}")
        assert (status, TITLES[count - 1].encode() in page) == (200, True)
    assert get("/-/rules/coins", Cookie="a=1")[:2] == (200, "MISS")
    assert get("/-/rules/coins", Cookie="a=2")[1] in ("HIT", "REVALIDATED")
    packed = get("/-/rules/coins", **{"Accept-Encoding": "gzip"})[2]
    assert gzip.decompress(packed) == get("/-/rules/coins")[2]
    assert (get("/")[0], get("/binder?sql=select+1")[0]) == (200, 404)
