"""Simulated captures, in the layouts that the tools print."""
import json

import pytest

import logs
from conftest import only_fault, only_run, prose, report, run, serious, write

BANNER = "Linux 6.8.0 (box) \t03/02/26 \t_x86_64_\t(16 CPU)\n\n"
CPU = ("avg-cpu:  %user   %nice %system %iowait  %steal   %idle\n"
       "          31.9%    6.6%   10.1%    0.8%    1.6%   49.0%\n\n")


def iostat(read, latency, written, busy):
    table = ("Device   r/s  rkB/s  rrqm/s  %rrqm r_await  w/s  wkB/s w_await aqu-sz  %util\n"
             f"sda   150.00 {read}    0.00   0.00 {latency} 2.00 {written} 0.40 1.50 {busy}\n\n")
    return write("run.io", BANNER + table * 30)


def iotop(read, written, command):
    poll = ("Total DISK READ:  0.00 B/s | Total DISK WRITE:  15.00 K/s\n"
            f"  412 be/3 root  {read}  {written}  0.00 % 85.00 % {command}\n")
    return write("iotop.txt", poll * 30)


def test_iostat_human_scales_its_sizes():
    assert serious(only_run(iostat("900.0M", "1.50", "0.0k", "95.0%"))) == []
    slow = only_fault(iostat("1.5M", "12.00", "0.0k", "95.0%"))
    assert slow["figures"]["disk_read"] == 1.5 * 2**20


@pytest.mark.parametrize("read, busy", [("2.0M", "97.0%"), ("2048.00", "97.00")])
def test_iostat_pretty_is_one_report_in_several_tables(read, busy):
    idle = "".join(f"    0.00 0.00 0.00 0.00 0.00 0.00 loop{n}\n" for n in range(30))
    tables = (f"     r/s rkB/s rrqm/s %rrqm r_await rareq-sz Device\n{idle}"
              f"  148.46 {read} 39.57 21.00   14.00    34.10 sda\n\n"
              f"     w/s wkB/s wrqm/s %wrqm w_await wareq-sz Device\n{idle}"
              "    1.00  4.00   0.00  0.00    7.17     4.00 sda\n\n"
              f"     d/s dkB/s drqm/s %drqm d_await dareq-sz Device\n{idle}"
              "    0.00  0.00   0.00  0.00    0.00     0.00 sda\n\n"
              "     f/s f_await aqu-sz %util Device\n"
              f"    9.78    1.75   0.64 {busy} sda\n\n")
    found = only_run(write("run.io", BANNER + (CPU + tables) * 21))
    figures = serious(found)[0]["figures"]
    assert found["figures"]["io_samples"] == 20
    assert (figures["disk_read"], figures["disk_latency"], figures["disk_busy"]) == (2**21, 14, 97)


def test_old_iostat_h_puts_the_name_on_its_own_line():
    table = ("Device:  rrqm/s  wrqm/s  r/s  w/s  rkB/s  wkB/s  await r_await  %util\nsda\n"
             "           0.00    0.00 90.0 0.00 800.00   0.00  11.00   11.00  99.00\n\n")
    assert only_fault(write("run.io", BANNER + table * 30))["figures"]["disk_read"] == 800 * 1024


def test_a_disk_busy_with_writes_is_not_told_to_move_the_data():
    writing = iostat("0.00", "0.00", "512000.00", "90.00")
    assert "writes keep the disk busy" in prose(writing)
    assert "move the data" not in prose(writing) and only_run(writing)["ruled_out"] == []
    assert "move the data" in prose(iostat("900.00", "12.00", "40.00", "90.00"))


@pytest.mark.parametrize("read, written, command, faults", [
    ("0.00 B/s", "0.00 B/s", "[jbd2/sda1-8]", 0),
    ("0.00 B/s", "0.00 B/s", "kworker/u8:2", 0),
    ("0.00 B/s", "90.00 M/s", "python save.py", 0),
    ("800.00 K/s", "0.00 B/s", "python train.py [pt_data_worker]", 1)])
def test_only_a_reading_program_waits_for_reads(read, written, command, faults):
    assert len(serious(only_run(iotop(read, written, command)))) == faults


def test_the_banner_of_driver_610():
    table = ("| NVIDIA-SMI 610.57.04    KMD Version: 610.57.04     CUDA UMD Version: 13.3 |\n"
             "|   0  NVIDIA H200      Off |   00000000:0C:00.0 Off |       N/A |\n"
             "| 38%  60C  P2  500W / 700W |   90000MiB / 143771MiB | 98% Default |\n")
    settings = only_run(write("gpu.txt", table * 10))["settings"]
    assert (settings["driver"], settings["cuda"]) == ("610.57.04", "13.3")


def test_a_spreadsheets_summary_row_is_no_sample():
    rows = logs.gpu_csv(20) + "Average, 0, 50, 9000, 24576, 330, 1700, 0\n"
    assert only_run(write("gpu.csv", rows))["gpu"]["util_mean"] == 96


def test_a_header_without_rows_is_called_that():
    assert "header with no rows" in run(write("gpu.csv", logs.gpu_csv(0)), status=2).stderr


def test_a_notebook_with_bare_constants():
    text = logs.timer_log(logs.times(50)).replace("Loss: 1.0", 'Loss: NaN "\\')
    outputs = [{"data": {"application/json": [float("nan"), float("inf"), -float("inf")]}},
               {"output_type": "stream", "text": text}]
    notebook = write("train.ipynb", json.dumps({"cells": [{"outputs": outputs}]}))
    assert only_run(notebook)["step_seconds"] == pytest.approx(0.2, rel=0.05)
    assert "Loss: NaN" in report(notebook)
