"""The built wheel, unpacked and run from another folder."""

import re
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.support import site as sites
from tests.support.environment import ROOT

PACKAGES = ("agents", "chat", "properties", "propure", "strategies", "templates")
# The checkout is importable here too, so each run first proves where its code comes from.
ENTRY = (
    "import sys; sys.path.insert(0, {0!r}); import propure.command as c; assert c.__file__.startswith({0!r}); c.main()"
)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def files_in(root):
    found = (path for name in PACKAGES for path in (root / name).rglob("[!.]*"))
    return {path.relative_to(root) for path in found if path.is_file() and "__pycache__" not in path.parts}


def test_the_wheel_holds_every_file_and_the_image_can_build_it(unpacked):
    assert files_in(unpacked) == files_in(ROOT)
    assert "propure = propure.command:main" in next(unpacked.glob("*.dist-info/entry_points.txt")).read_text()
    let_in = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M)
    assert set(let_in) == {*PACKAGES, "LICENSE", "README.md", "pyproject.toml", "requirements.txt"}


def test_it_answers_and_serves_a_styled_chat_and_restores_nothing_meanwhile(unpacked, monkeypatch):
    monkeypatch.setattr(sites, "MANAGE", [sys.executable, "-c", ENTRY.format(str(unpacked))])
    with sites.Site() as site, httpx.Client(base_url=site.url, follow_redirects=True, timeout=60) as browser:
        assert "$29,580" in site.command("ask", "What is the stamp duty on $650,000 in SA?").stdout
        browser.get(link := re.search(r"http\S+/sign-in/\S+", site.log)[0])
        page = browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
        assert "<textarea" in page.text and any("propure.css" in each for each in assets)
        assert {browser.get(each).status_code for each in assets} == {200}
        refused = site.command("restore", "-", "--replace", check=False)
        assert refused.returncode == 1 and "Propure is running on this store" in refused.stderr
