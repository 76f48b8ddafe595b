"""Every text here is 1 A, 3 A and 2 A at 2 V, half a second apart: 4.5 J."""

import gzip

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.lines import LineReader
from support.traces import csv, energy

CLEAN = "time_s,current_a,voltage_v\n0,1,2\n0.5,3,2\n1,2,2\n"

SPELLINGS = {
    "semicolons": "Zeit [s];Strom [A];Spannung [V]\n0;1,0;2\n0,5;3,0;2\n1;2,0;2\n",
    "quoted decimal commas": 't (s),I (A),U (V)\n0,1,2\n"0,5",3,2\n1,2,2\n',
    "decimal commas between commas": "Time (s),Power (W)\n0,0,2,0\n0,5,6,0\n1,0,4,0\n",
    "aligned": "Time (s)  Bus Voltage (V)  Current (A)\n 0.0  2  1\n 0.5  2  3\n 1.0  2  2\n",
    "spaces and decimal commas": "time_s power_w\n0,0 2,0\n0,5 6,0\n1,0 4,0\n",
    "spaces and dates": "time power_w\n2024-01-31 23:59:59.5 2\n2024-02-01 00:00:00 6\n"
    "2024-02-01 00:00:00.5 4\n",
    "spaces, dates and a spare column": "time n power_w\n2024-01-31 23:59:59.5 7 2\n"
    "2024-02-01 00:00:00 8 6\n2024-02-01 00:00:00.5 9 4\n",
    "aligned, with a comment": "n  t_s  p_w\n 1  0.0  2\n #  0.2  9\n 2  0.5  6\n 3  1.0  4\n",
    "title and comments": "Current log, 3 rows\n\n# a\nt_s,p_w\n# b\n0,2\n\n0.5,6\n#9,9\n1,4\n,\n",
    "row of units": "TIME\tCURRENT\tVOLTAGE\n(ms)\t(mA)\t(mV)\n0\t1000\t2000\n500\t3000\t2000\n"
    "1000\t2000\t2000\n",
    "units twice": "Time (s),Current (A),Voltage (V),Note\ns,-,V,\n0,1,2,a\n0.5,3,2,b\n1,2,2,c\n",
    "units twice, with others": "Time (s),Power (W),Die,Note\ns,W,°C,-\n0,2,9,\n0.5,6,9,\n1,4,9,\n",
    "a note with a number": "Time (s),Power (W),Note\n0,2,run 1\n0.5,6,run 1\n1,4,run 20240501\n",
    "a note with a unit": "t_s,i_a,u_v,Note\n0,1,2,12 V\n0.5,3,2,\n1,2,2,\n",
    "a note first": "Note,Time (s),Power (W)\nrun 1,0,2\nrun 1,0.5,6\nrun 1,1,4\n",
    "a note with marks": "t_s,p_w,note\n0,2,n=100; k=200\n0.5,6,n=100; k=200\n1,4,n=100; k=200\n",
    "comments under the header": "t_s p_w\n# a\n# b\n# c\n# time, in h\n0 2\n0.5 6\n1 4\n",
    "units in cells": "time,power\n0 s,2 W\n500 ms,6000 mW\n1 s,4W\n",
    "labelled cells": "ready\nt=0ms V=2 I=1A\nt=500ms V=2 I=3A\nt=1000ms V=2 I=2A\n",
    "thousands": 'millis,power_mW\n0,"2,000.0"\n500,"6,000.0"\n"1,000","4,000.0"\n',
    "total row": "n,time_s,power_w\n1,0,2\n2,0.5,6\n3,1,4\nTotal,1.5,12\n",
    "repeated header": "time_s,power_w\n0,2\ntime_s,power_w\n0.5,6\n1,4\n",
    "no last line feed": CLEAN.rstrip(),
    "a quote left open": 'time_s,power_w,note\n0,2,"5 inch\n0.5,6,a\n1,4,b\n',
    "past midnight": "time,power_w\n23:59:59.5,2\n00:00:00.0,6\n00:00:00.5,4\n",
    "twelve hours": "time,power_w\n12:59:59.5 PM,2\n1:00:00 PM,6\n1:00:00.5 PM,4\n",
    "day first": "date,time,p_w\n01/02/2024,23:59:59.5,2\n02/02/2024,00:00:00,6\n"
    "02/02/2024,00:00:00.5,4\n",
    "month first": "at,p_w\n2/1/2024 23:59:59.5,2\n2/2/2024 0:00:00,6\n2/2/2024 0:00:00.5,4\n",
    "summer time": "time,p_w\n2024-03-31T01:59:59.5+01:00,2\n2024-03-31T03:00:00+02:00,6\n"
    "2024-03-31T03:00:00.5+02:00,4\n",
    "unix milliseconds": "timestamp,p_w\n1716315502000,2\n1716315502500,6\n1716315503000,4\n",
    "micros wraps": csv("micros,p_w", [(2**32 - 500_000, 2), (0, 6), (500_000, 4)]),
    "millis wraps": csv("millis,p_w", [(2**32 - 600, 2), (2**32 - 100, 6), (400, 4)]),
    "the finer of two clocks": "uptime_s,time_ms,p_w\n0,0,2\n0,500,6\n1,1000,4\n",
    "unit from the power law": "t_s,volts,current,p_w\n0,2,1000,2\n0.5,2,3000,6\n1,2,2000,4\n",
    "rate in the preamble": "Sample rate,2\nSample,Power (W)\n0,2\n1,6\n2,4\n",
    "keysight": '"Sample interval: 0.5"\nSample,"Curr avg 1","Volt avg 1"\n0,1,2\n1,3,2\n2,2,2\n',
    "joulescope": "# time,JS220-01.i,JS220-01.v\n0,1,2\n0.5,3,2\n1,2,2\n",
    "usb tester": "t_s,Volt,Current,Resistance\n0,2,1,2\n0.5,2,3,0.67\n1,2,2,1\n",
    "ina219 script": "millis,shunt_mV,bus_V,load_V,current_mA\n0,9,2,2.1,1000\n500,9,2,2.1,3000\n"
    "1000,9,2,2.1,2000\n",
}
SCOPES = {
    "rigol": "X,CH1,Start,Increment,\nSequence,Volt,-1e-1,5.0e-01\n0,0.1,\n1,0.3,\n2,0.2,\n",
    "keysight": "x-axis,1\nsecond,Volt\n-5E-01,+1E-01\n+0E+00,+3E-01\n+5E-01,+2E-01\n",
    "tektronix": "Horizontal Units,s\nVertical Units,V\nTIME,CH1\n0,0.1\n0.5,0.3\n1,0.2\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_gives_the_clean_result(name):
    result = energy(SPELLINGS[name])
    assert (result.samples, result.warnings) == (3, [])
    assert (result.duration_s, result.energy_j) == pytest.approx((1, 4.5))


@pytest.mark.parametrize("name", SCOPES)
def test_volts_across_a_shunt_become_current(name):
    assert energy(SCOPES[name], shunt_ohms=0.1, voltage_v=2).energy_j == pytest.approx(4.5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_microamps_survive_every_encoding(encoding, pack):
    text = "Time (s),Current (µA)\r\n0,1e6\r\n0.5,3e6\r\n1,2e6\r\n"
    assert energy(pack(text.encode(encoding)), voltage_v=2).energy_j == pytest.approx(4.5)


def test_options_name_the_columns_of_a_file_without_a_header():
    options = {"columns": {"current": "2"}, "units": {"current": "mA"}, "rate_hz": 2}
    assert energy("7,1000\n7,3000\n7,2000\n", voltage_v=2, **options).energy_j == pytest.approx(4.5)


def test_the_decimal_option_settles_a_doubtful_comma():
    text = "time_s\tpower_mw\n0\t2,000\n1\t2,000\n"
    with pytest.raises(InputError, match=r"line 2.*'2,000'.*--decimal"):
        energy(text)
    assert energy(text, decimal=".").energy_j == pytest.approx(2)
    assert energy(text, decimal=",").energy_j == pytest.approx(0.002)


@pytest.mark.parametrize(
    ("header", "fix"),
    [
        ("time_s,current", "--unit current="),
        ("time_s,Current (?A)", "--unit current="),
        ("time_s,current_\ufffdA", "--unit current="),
        ("time_s,Current (10 mA)", "--unit current="),
        ("time,current_a", "--unit time="),
        ("count,current_a", "--rate HZ"),
        ("time_s,Channel A", "--column current="),
        ("time_s,shunt_mV", "--shunt OHMS"),
    ],
)
def test_what_is_in_doubt_is_asked_for(header, fix):
    with pytest.raises(InputError, match=fix):
        energy(csv(header, [(0, 1), (1, 2)]))


def test_two_currents_are_not_chosen_between():
    with pytest.raises(InputError, match="'i1_ma' or 'i2_ma'"):
        energy(csv("t_s,i1_ma,i2_ma", [(0, 1, 2), (1, 1, 2)]))


@pytest.mark.parametrize("line_end", ["\n", "  \n", " \r\n"])
def test_aligned_columns_are_not_read_line_by_line(line_end, monkeypatch):
    monkeypatch.delattr(LineReader, "read")
    lines = ["time_s   power_w", "   0.0         2", "   0.5 \t       6", "1.0000         4", ""]
    assert energy(line_end.join(lines)).energy_j == pytest.approx(4.5)


def test_a_garbled_number_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"line 3, column 'current_a': '3\.1\.2'"):
        energy(CLEAN.replace(",3,", ",3.1.2,"))


def test_a_word_in_the_first_row_is_reported_with_its_line():
    result = energy(CLEAN.replace("\n0,", "\nabout 0.00,"))
    assert "line 2 ('about 0.00,1,2')" in result.warnings[0]


def test_a_note_does_not_hide_the_commas_of_a_file_without_a_header():
    options = {"columns": {"time": "1", "power": "2"}, "units": {"time": "s", "power": "W"}}
    assert energy("0.0,2.5,run 1\n1.0,2.5,run 1\n", **options).energy_j == 2.5


def test_a_date_that_skips_either_days_or_months_is_refused():
    with pytest.raises(InputError, match="day-first or month-first"):
        energy("time,p_w\n01/02/2024 10:00:00,1\n05/02/2024 10:00:00,1\n")
