"""`import --sheet`: as spreadsheets save one, every fault at once, and rows that come and go."""

import pytest

from cipherwatt.runs.store import Run
from cipherwatt.studies.across.importing.sheet_cells import OPTIONS
from support.experiments import results, write_trace
from support.releases import flags
from support.wire import http, pcap

SHEET = """\
trace,voltage,operations,library
data/a1.csv,2.5,10,Mbed
data/a2.csv,2.5,10,Mbed
data/b1.csv,2.5,10,wölf
"""
JOULES = {"a1": 1.0, "a2": 1.2, "b1": 2.0, "b2": 2.2}


@pytest.fixture
def run(cli, project):
    for name, joules in JOULES.items():
        write_trace(project / f"lab/data/{name}.csv", joules)

    def run(*arguments, sheet=None, encoding="utf-8", study="libs"):
        if sheet is not None:
            (project / "lab/sheet.csv").write_bytes(sheet.encode(encoding))
            arguments = "--sheet", project / "lab/sheet.csv", *arguments
        return cli("import", study, "--bench", "desk", "--json", *arguments)

    return run


def stored(project):
    return {path: path.read_bytes() for path in project.glob("data/**/*") if path.is_file()}


def joules_an_operation(project):
    rows = results(project).repeats.query("quantity == 'energy_per_operation_j'")
    return list(zip(rows.library, rows.value.round(6), strict=True))


@pytest.mark.parametrize(
    ("sheet", "encoding"),
    [
        (SHEET, "utf-8"),
        (SHEET.replace(",", ";").replace("2.5", "2,5").replace("\n", "\r\n"), "cp1252"),
        ("sep=;\nMy runs;;;\n;;;\n" + SHEET.replace(",", ";") + ";;;\n", "utf-8-sig"),
        (SHEET.replace(",", "\t").replace("data/", "data\\"), "utf-16"),
        (
            SHEET.replace(
                "trace,voltage,operations,library", '"Trace",Voltage (V), OPERATIONS ,Library'
            ),
            "utf-8",
        ),
        (SHEET.replace("\n", ",,\n").replace("2.5", '"2,5 V"').replace(",10,", ",10.0,"), "utf-8"),
        (SHEET.replace("library", "library,Repeat").replace("Mbed", "Mbed,x"), "utf-8"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(run, project, sheet, encoding):
    assert run(sheet=sheet, encoding=encoding).json["added"] == 3
    assert joules_an_operation(project) == [("Mbed", 0.125), ("Mbed", 0.15), ("wölf", 0.25)]


def test_every_fault_is_listed_and_nothing_is_stored(run, project):
    (project / "lab/data/empty.csv").write_text("")
    rows = {
        "data/none.csv,2,1,a": "none.csv: No such file",
        "data/empty.csv,2,1,a": "empty.csv: the file is empty",
        "data/b2.csv,,1,a": "holds no voltage",
        "data/b2.csv,two,1,a": "voltage: 'two' is not a plain number",
        "data/b2.csv,-2,1,a": "voltage: '-2' must be from",
        'data/b2.csv,2,"1,000",a': "may have a thousands separator",
        "data/b2.csv,2,1.5,a": "not a whole number",
        "data/b2.csv,2,1,": "give 'library' a level",
        "data/b2.csv,2,1,MBED": "'MBED' is 'Mbed' in another row",
        "data/b2.csv,2,1,a,b": "'b' is under no heading",
        "data/a1.csv,3,1,a": "sheet.csv, row 2; a copy is not another repeat",
        ",2,1,a": "it names no trace",
    }
    answer = run(sheet=SHEET + "\n".join(rows))
    head, *lines = answer.err.splitlines()
    assert (answer.status, head) == (2, f"cipherwatt: {len(rows)} faults, so nothing is stored:")
    for number, (line, fault) in enumerate(zip(lines, rows.values(), strict=True), 5):
        assert f"sheet.csv, row {number}: " in line
        assert fault in line
    assert not (project / "data").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trace", "file", "no column is called `trace`"),
        ("library", "Voltage", "two columns are called 'voltage'"),
        ("voltage", "voltage (mV)", "give the column 'voltage (mv)' in V"),
        ("library", "value", "the results have a column 'value' already"),
        ("library", "=1+1", "with a letter or a digit"),
        ("wölf", '"wölf', "Check its quotation marks"),
        (SHEET[SHEET.index("\n") :], "\n", "give from 1 to 2,000 rows"),
    ],
)
def test_a_fault_of_the_whole_sheet_is_named(run, old, new, message):
    answer = run(sheet=SHEET.replace(old, new))
    assert (answer.status, message in answer.err) == (2, True)


def test_a_column_that_is_nearly_an_option_or_no_factor_is_warned_of(run):
    sheet = "trace,voltge\n" + "".join(f"data/{name}.csv,{name}\n" for name in JOULES)
    first, second = run("--voltage", 2, sheet=sheet).json["warnings"]
    assert "'voltge' is taken for a factor, not for `voltage`" in first
    assert "If 'voltge' is no factor, call its column `note`" in second


def test_a_no_break_space_makes_no_new_level(run):
    sheet = "trace,library\ndata/a1.csv,Mbed TLS\ndata/a2.csv,Mbed\xa0TLS\n"
    assert [cell["repeats"] for cell in run("--voltage", 2, sheet=sheet).json["cells"]] == [2]


def test_a_rows_options_go_before_the_commands(run, project):
    sheet = "trace,library,voltage,from,idle,idle-power\n"
    sheet += "data/a1.csv,a,,,,\ndata/a2.csv,a,4,0.5,,\ndata/b1.csv,a,,,0 to 0.5,\n"
    assert run("--voltage", 2, "--idle-power", 0.4, sheet=sheet).status == 0
    values = results(project).repeats.groupby("quantity").value.agg(list)
    assert values["energy_j"] == pytest.approx([1, 1.2, 2])
    assert values["net_energy_j"] == pytest.approx([0.6, 1, 0])


def test_import_takes_every_option_of_energy_but_the_plot():
    of_energy = {flag for flag in flags("energy") if flag.startswith("--")} - {"--plot"}
    assert of_energy <= set(flags("import"))
    in_a_sheet = {f"--{name.replace('_', '-')}" for name in (*OPTIONS, "capture")}
    assert of_energy - in_a_sheet <= {"--json", "--help"}


def test_importing_again_adds_only_the_new_rows(run, project):
    run(sheet=SHEET)
    before = stored(project)
    assert (run(sheet=SHEET).json["added"], stored(project)) == (0, before)
    longer = run(sheet=SHEET + "data/b2.csv,2.5,10,wölf\n").json
    assert (longer["added"], longer["known"]) == (1, 3)
    assert [cell["repeats"] for cell in longer["cells"]] == [2, 2]
    assert "but those of libs are library" in run(sheet=SHEET.replace("library", "stack")).err
    Run(project / "data/raw/desk/libs-imported").verify()


def test_a_row_is_withdrawn_corrected_and_restored_by_appending_alone(run, project):
    run(sheet=SHEET)
    before = {path: data for path, data in stored(project).items() if path.name != "manifest.json"}
    corrected = SHEET.replace("a2.csv,2.5", "a2.csv,5")
    assert "row 2 of " in run(sheet=corrected).err
    rows = run("--withdraw", 2, "--reason", "wrong supply").json["rows"]
    assert [(row["withdrawn"], row["reason"]) for row in rows][:2] == [
        (False, None),
        (True, "wrong supply"),
    ]
    assert "row 2, which stays withdrawn" in run(sheet=SHEET).json["warnings"][0]
    assert joules_an_operation(project) == [("Mbed", 0.125), ("wölf", 0.25)]

    assert run(sheet=corrected).json["added"] == 1
    assert joules_an_operation(project)[-1] == ("Mbed", 0.3)
    assert "a copy is not another repeat" in run("--restore", 2).err
    run("--withdraw", 4)
    assert [row["withdrawn"] for row in run("--restore", 2).json["rows"]] == [False] * 3 + [True]
    assert all(stored(project)[path].startswith(data) for path, data in before.items())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--withdraw", 9], "has no row 9"),
        (["--restore", 1], "row 1 is not withdrawn"),
        (["--list", "--withdraw", 1], "pass one of"),
    ],
)
def test_a_row_that_cannot_change_is_named(run, arguments, message):
    run(sheet=SHEET)
    assert message in run(*arguments).err


def test_windows_of_one_trace_store_it_once(run, project):
    sheet = "trace,from,to\ndata/a1.csv,0,0.5\ndata/a1.csv,0.5,1\n"
    run("--voltage", 2, sheet=sheet)
    first, second = Run(project / "data/raw/desk/libs-imported").trials()
    assert first.attachments == second.attachments
    assert list(results(project).summary.query("quantity == 'energy_j'").value) == [0.5]


def test_one_capture_for_two_rows_is_warned_of(run, project):
    (project / "lab/a.pcap").write_bytes(pcap(http(), step_us=50_000))
    sheet = "trace,capture\ndata/a1.csv,a.pcap\ndata/a2.csv,a.pcap\ndata/b1.csv,\n"
    warnings = run("--voltage", 2, "--offset", 0.1, sheet=sheet).json["warnings"]
    assert any("the bytes, frames and steps of the two are no repeats" in w for w in warnings)
    counts = results(project).summary.set_index("quantity")
    assert (counts.n["energy_j"], counts.n["frames"]) == (3, 2)
    assert counts.value["frames"] == pytest.approx(len(http()))


def test_one_row_needs_no_sheet_once_the_experiment_exists(run, project):
    row = "--cell", "Library=wölf", "--trace", project / "lab/data/b2.csv", "--voltage", 2
    assert "did you mean 'gateway'" in run(*row, study="gatway").err
    run(sheet=SHEET)
    assert run(*row).json["repeats"] == 2


def test_a_published_study_takes_a_sheet_of_its_cells(run):
    sheet = "trace,client trace,operations,server,security,gzip,payload_bytes,clients\n"
    sheet += "data/a1.csv,data/a2.csv,10,nginx,RSA,FALSE,512,32\n"
    sheet += "data/a1.csv,data/b2.csv,10,nginx,ecdsa,false,512,32\n"
    found = run("--voltage", 2, sheet=sheet, study="gateway").json
    assert [each["cell"]["security"] for each in found["cells"]] == ["rsa", "ecdsa"]
    assert "One recording cannot show both" in found["warnings"][0]
