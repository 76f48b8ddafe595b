"""What a reviewer opens: the site in a real browser, the paper, and the CSV files."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from cipherwatt.project import PUBLISHED
from cipherwatt.report.text import write_csv


def browse(page, scratch, script=""):
    """The page as Chromium leaves it, and the network requests that the page made."""
    copy = page.with_name(f"probe-{page.name}")
    probe = f"<script>addEventListener('load', () => {{ {script} }})</script></body>"
    copy.write_text(page.read_text().replace("</body>", probe).replace(' loading="lazy"', ""))
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--disable-quic"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={scratch}/profile"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [shutil.which("chromium"), *flags, f"--log-net-log={scratch}/log", "--dump-dom"]
    dom = subprocess.run([*command, copy.as_uri()], capture_output=True, text=True, timeout=120)
    copy.unlink()
    events = json.loads((scratch / "log").read_text())["events"]
    starts = [event["params"] for event in events if "initiator" in event.get("params", {})]
    # The browser's own requests have no origin; those of a local page have the origin null.
    return dom.stdout, [start["url"] for start in starts if start["initiator"] == "null"]


def test_the_browser_check_notices_a_request(tmp_path):
    (tmp_path / "page.html").write_text('<body><img src="http://localhost:1/a.png"></body>')
    assert browse(tmp_path / "page.html", tmp_path)[1] == ["http://localhost:1/a.png"]


@pytest.mark.parametrize("page", ["index.html", "notebooks/gateway.html"])
def test_a_page_shows_every_figure_and_makes_no_request(lab, tmp_path, page):
    count = "document.title = [...document.images].map(i => i.naturalWidth > 0).join()"
    dom, requests = browse(lab / page, tmp_path, count)
    assert set(re.search("<title>(.*)</title>", dom)[1].split(",")) == {"true"}
    assert requests == []


def test_the_scorecard_filters_by_study_and_verdict(lab, tmp_path):
    choose = "filters.study.value = 'budget'; filters.verdict.value = 'differs';"
    dom, _ = browse(
        lab / "index.html", tmp_path, choose + "filters.dispatchEvent(new Event('change'))"
    )
    shown = re.findall(r'<tr data-study[^>]*data-basis="[a-z-]+">\s*<td><a[^>]*>(\w+)', dom)
    claims = pd.read_csv(lab / "claims.csv")
    assert shown == list(claims.query("study == 'budget' and verdict == 'differs'").id) != []


def test_every_link_of_the_front_page_stays_in_its_folder(lab):
    page = (lab / "index.html").read_text()
    for link in map(urlsplit, map(unescape, re.findall(r'(?:href|src)="([^"]+)"', page))):
        if link.path and link.scheme != "data":
            target = (lab / unquote(link.path)).resolve()
            assert (link.scheme, target.is_file(), target.is_relative_to(lab)) == ("", True, True)
        assert not link.fragment or f'id="{link.fragment}"' in page
    assert 'href="raw/gateway-imported/journal.jsonl"' in page


def test_a_benchs_text_stays_text_in_the_page_and_the_paper(lab, tmp_path, hostile_text):
    dom, _ = browse(lab / "index.html", tmp_path)
    assert "<title>cipherwatt: bench lab</title>" in dom
    assert hostile_text in unescape(dom)
    paper = subprocess.check_output(["pdftotext", "-l", "3", lab / "paper.pdf", "-"], text=True)
    assert "".join(hostile_text.split()) in "".join(paper.split())


def test_text_that_looks_like_a_formula_stays_text_in_a_csv(tmp_path):
    write_csv(pd.DataFrame({"name": ["=1+1", "@x", "plain"], "change": [-1, 2, 3]}), tmp_path / "t")
    assert (tmp_path / "t").read_text() == "name,change\n'=1+1,-1\n'@x,2\nplain,3\n"


def test_imported_cells_reach_the_figures_as_measured(lab):
    numbers = pd.read_csv(lab / "figures" / "gateway" / "fig20.csv").set_index("security")
    assert dict(numbers.value) == pytest.approx({"rsa": 0.04, "ecdsa": 0.03})
    assert set(numbers.provenance) == {"measured"}


def test_every_row_of_the_inventory_is_built_or_said_to_be_missing(lab):
    for study, name in pd.read_csv(PUBLISHED / "inventory.csv")[["study", "id"]].to_numpy():
        item = json.loads((lab / "parts" / f"{study}.json").read_text())["items"][name]
        assert "missing" in item or "provenance" in pd.read_csv(lab / item["numbers"])
    assert len(pd.read_csv(lab / "claims.csv")) == 45
