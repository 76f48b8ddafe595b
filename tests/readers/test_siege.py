import csv
import json

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.readers.siege import SiegeRun, parse_siege

SUMMARY = """** SIEGE 4.0.7
Transactions:\t\t        1600 hits
Availability:\t\t       99.75 %
Elapsed time:\t\t        2.50 secs
Data transferred:\t        2.00 MB
Response time:\t\t        0.02 secs
Transaction rate:\t      640.00 trans/sec
Throughput:\t\t        0.75 MB/sec
Concurrency:\t\t        7.90
Successful transactions:        1590
Failed transactions:\t           4
Longest transaction:\t        0.25
Shortest transaction:\t        0.00
"""
RUN = SiegeRun(1600, 1590, 4, 2.5, 2 * 2**20, 0.02, 640.0, 0.75 * 2**20, 7.9, 0.25, 0.0)
REPORT = {
    label.lower().replace(" ", "_"): json.loads(value.split()[0])
    for label, value in (line.split(":") for line in SUMMARY.splitlines()[1:])
}
HEADER = (
    "      Date & Time,  Trans,  Elap Time,  Data Trans,  Resp Time,  Trans Rate,  Throughput,"
    "  Concurrent,    OKAY,   Failed\n"
)
ROW = "2024-03-01 12:00:00,   1600,  2.50,  2,  0.02,  640.00,  0.75,  7.90,  1590,  4\n"
LOGGED = SiegeRun(1600, 1590, 4, 2.5, 2 * 2**20, 0.02, 640.0, 0.75 * 2**20, 7.9)


@pytest.mark.parametrize(
    "text",
    [
        SUMMARY,
        SUMMARY.replace("0.02 secs", "20.00 ms").replace("0.25\n", "250.00 ms\n"),
        SUMMARY.replace("2.00 MB", "2097152 bytes"),
        SUMMARY.replace(".", ","),
        "".join(f"\x1b[36msiege_1 |\x1b[0m {line}\r\n" for line in SUMMARY.splitlines()),
        f"We tried concurrency: 100\n\n\n{SUMMARY}\nThen concurrency: 200\n",
        "New configuration template added\n" + json.dumps(REPORT, indent="\t"),
        json.dumps(REPORT, sort_keys=True),
    ],
    ids=["text", "ms", "bytes", "commas", "container", "prose", "banner and JSON", "sorted JSON"],
)
def test_every_form_of_a_summary_gives_the_same_run(text):
    assert parse_siege(text) == [RUN]
    assert parse_siege(f"{text}\n{text}") == [RUN, RUN]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW,
        ROW,
        HEADER + "**** 8 clients, gzip ****\n" + ROW,
        (HEADER + ROW).replace(",", ";").replace(".", ","),
        HEADER + ROW.replace("1600", '"1,600"'),
    ],
    ids=["log", "no header", "mark", "semicolons", "thousands"],
)
def test_every_form_of_the_log_gives_the_same_run(text):
    assert parse_siege(text) == [LOGGED]


def test_a_run_without_transactions_has_no_response_time():
    assert parse_siege(HEADER + ROW.replace("0.02", "-nan"))[0].response_time_s is None


@pytest.mark.parametrize("text", [SUMMARY[:150], HEADER + ROW[:40]])
def test_a_run_cut_short_is_refused_with_its_line(text):
    with pytest.raises(InputError, match="line 2: this run has no successful transactions"):
        parse_siege(text)


def test_the_command_sums_the_runs(cli, tmp_path):
    (path := tmp_path / "siege.log").write_text(HEADER + ROW * 3, encoding="utf-16")
    result = cli("siege", path, "--json").json
    assert (result["transactions"], len(result["runs"])) == (4800, 3)
    assert "2.5 s" in cli("siege", path).out


@pytest.mark.parametrize(
    ("successful", "failed", "said"),
    [(0, 0, "1,600 errors"), (1590, 10, "10 errors"), (1603, 3, "redirect"), (1600, 25, None)],
)
def test_counts_that_do_not_add_up_are_reported(cli, tmp_path, successful, failed, said):
    rows = [ROW.replace("1590,  4", counts) for counts in ("1600, 0", f"{successful}, {failed}")]
    (path := tmp_path / "siege.log").write_text("".join(rows))
    warnings = cli("siege", path, "--json").json["warnings"]
    assert ["run 2: 1,600" in w and said in w for w in warnings] == ([True] if said else [])


def test_a_file_without_a_summary_gets_status_2_and_the_fix(cli, tmp_path):
    (path := tmp_path / "out.txt").write_text("HTTP/1.1 200  0.01 secs:  891 bytes ==> GET  /\n")
    answer = cli("siege", path)
    assert answer.status == 2
    assert "2> FILE" in answer.err


def test_third_party_reports_give_their_known_answers(samples):
    for row in csv.DictReader((samples / "siege.csv").read_text().splitlines()):
        runs = parse_siege((samples / "siege" / row["file"]).read_text())
        assert len(runs) == int(row["runs"])
        assert sum(run.transactions for run in runs) == int(row["total_transactions"])
