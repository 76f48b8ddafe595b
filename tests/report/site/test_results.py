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

from cipherwatt.analysis import claims
from cipherwatt.analysis.stats import Estimate
from cipherwatt.base.labels import Basis
from cipherwatt.base.names import study_of
from cipherwatt.base.project import PUBLISHED, SOURCE
from cipherwatt.report.csv_files import write_csv
from cipherwatt.report.publish import publish
from cipherwatt.report.scorecard import claim_row
from cipherwatt.runs.store import Run
from cipherwatt.studies.across.recording import described
from cipherwatt.studies.across.registry import recordings
from support.projects import paper_text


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
    choose = "filters.study.value = 'gateway'; filters.verdict.value = 'not-measured';"
    choose += "document.querySelector('#scorecard tbody tr').dataset.verdict = 'holds';"
    dom, _ = browse(
        lab / "index.html", tmp_path, choose + "filters.dispatchEvent(new Event('change'))"
    )
    shown = re.findall(r'<tr data-study[^>]*data-basis="[a-z-]+">\s*<td><a[^>]*>(\w+)', dom)
    assert shown == [f"G{number}" for number in range(2, 11)]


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
    ours = numbers.query("platform != 'published'")
    assert dict(ours.value) == pytest.approx({"rsa": 0.04, "ecdsa": 0.03})
    assert set(ours.provenance) == {"measured"}


def test_an_imported_benchs_paper_says_only_what_happened(lab):
    paper = paper_text(lab)
    for true in (
        "the gateway study on the bench lab",
        "holds 6 rows of imported files",
        "The lab withdrew 2 more",
        "The study has 12 connections from 6 imported captures.",
        "Each shows a full TLS 1.2 handshake",
        "Imported trials have no run order",
        "The pipeline did not make these measurements",
        "14 ratios: direction 1, not-measured 13",
        "cipherwatt verify --bench lab --update",
    ):
        assert "".join(true.split()) in paper, true
    for false in (
        *("We run", "100 Mbit", "shuffled", "checked in a capture", "has not recorded", "./run"),
        *("five studies", "ESP32", "default profile", "repeats are enough", "with plain HTTP"),
        *("distinguishable", "lists its versions", "pytest", "namespace", "emulated board"),
    ):
        assert "".join(false.split()) not in paper, false
    assert 'data-study="budget"' not in (lab / "index.html").read_text()


@pytest.mark.parametrize("study", [None, *(name for name in recordings() if name != "gateway")])
def test_no_reference_dangles_where_a_lone_run_has_no_data_yet(lab, tmp_path, monkeypatch, study):
    """Typst refuses a reference to a section, figure or table that is not there."""
    copy = shutil.copytree(lab.parents[1], tmp_path / "project") / "results" / "lab"
    (listed,) = json.loads((copy / "tidy/gateway/runs.json").read_text())
    (copy / "tidy/gateway/runs.json").write_text("[]")
    if study:
        listed |= Run(SOURCE / f"data/raw/reference/{study}-standard").manifest.model_dump()
        listed["name"] = "gateway-imported"  # The site copies the run of this name.
        (copy / f"tidy/{study}/runs.json").write_text(json.dumps([listed]))
    monkeypatch.setenv("CIPHERWATT_PROJECT", str(copy.parents[1]))
    publish("lab", sorted(path.stem for path in copy.glob("parts/*.json")), described(), reads=())
    subject = f"the{study_of(study)}study" if study else "thepublishedvalues"
    assert subject in paper_text(copy)


def test_a_claim_with_some_of_its_ratios_shows_them_and_has_no_verdict(lab):
    claim = pd.read_csv(lab / "claims.csv", index_col="id").loc["G2"]
    assert (claim.verdict, claim.ours) == ("not-measured", pytest.approx(4 / 3))
    assert claim.reason.startswith("No data for 13 of 14 ratios.")


def test_every_row_of_the_inventory_is_built_or_said_to_be_missing(lab):
    for study, name in pd.read_csv(PUBLISHED / "inventory.csv")[["study", "id"]].to_numpy():
        item = json.loads((lab / "parts" / f"{study}.json").read_text())["items"][name]
        assert ("missing" in item) != (lab / f"{item['kind']}s/{study}/{name}.csv").exists()
    stated = pd.concat(map(pd.read_csv, PUBLISHED.glob("*/claims.csv")))
    assert sorted(pd.read_csv(lab / "claims.csv").id) == sorted(stated.id)


def test_every_claim_names_a_figure_or_table_of_its_study(lab):
    for claim in pd.read_csv(lab / "claims.csv").itertuples():
        items = json.loads((lab / "parts" / f"{claim.study}.json").read_text())["items"]
        assert claim.exhibit in {*items, "claim-ratios"}, claim.id


def test_errata_and_remarks_stand_apart(lab):
    comments = pd.read_csv(lab / "errata.csv")
    page = unescape((lab / "index.html").read_text())
    for kind, section in (("erratum", "errata"), ("remark", "remarks")):
        listed = re.search(f'<section id="{section}">(.*?)</section>', page, re.DOTALL)[1]
        ours = (comments.kind == kind) & (comments.study == "gateway")
        assert [text in listed for text in comments.text] == list(ours)
    assert "erratum" in set(comments.kind)


def test_the_paper_and_the_page_show_another_platform_beside_a_verdict(lab, tmp_path, monkeypatch):
    def judged(platform, value):
        ratio = claims.Comparison("a/b", Estimate.exact(value).widened(0.1), claims.above())
        return claims.on(platform, claims.judge("G1", [ratio], "modelled", Basis.STAND_IN))

    near = claims.assuming_equal_power(claims.partly_needs_hardware(judged("near", 2), "a radio"))
    claim = claims.nearest(near, judged("far", 0.5))
    copy = shutil.copytree(lab.parents[1], tmp_path / "project") / "results" / "lab"
    part = json.loads((copy / "parts/gateway.json").read_text())
    part["claims"][0] = claim_row("gateway", part["claims"][0], claim)
    (copy / "parts/gateway.json").write_text(json.dumps(part))
    monkeypatch.setenv("CIPHERWATT_PROJECT", str(copy.parents[1]))
    publish("lab", sorted(path.stem for path in copy.glob("parts/*.json")), described(), reads=())

    row = pd.read_csv(copy / "claims.csv", index_col="id").loc["G1"]
    assert (row.platform, row.verdict, row.ours) == ("near", "holds", 2)
    paper = subprocess.check_output(["pdftotext", "-layout", copy / "paper.pdf", "-"], text=True)
    assert re.search(r"near +a/b +above 1 +2 \[1.82, 2.2\] +holds", paper)
    assert re.search(r"far +a/b +above 1 +0.5 \[0.455, 0.55\] +differs", paper)
    assert "A dagger marks" in paper
    page = " ".join(re.sub("<[^>]*>", "", (copy / "index.html").read_text()).split())
    assert "on far: differs a/b is 0.5 [0.455, 0.55] (modelled, allowance)" in page
    assert "holds Needs hardware: a radio Assumes equal power near" in page
