"""Advice fits the framework and the message at hand."""
import pytest
from conftest import only_fault, only_run, prose, write
from logs import stamped_log, timer_log, times

WARNINGS = ["Recompiling function forward",
            "The 'train_dataloader' does not have many workers which may be a bottleneck.",
            "This DataLoader will create 16 worker processes in total.",
            "2 pytorch allocator cache flushes since last step",
            "3 CUDA memory allocation retries.",
            "DataLoader worker (pid 7) exited unexpectedly"]


@pytest.mark.parametrize("line, rule", [
    ("torch.OutOfMemoryError: CUDA out of memory.", "out-of-memory"),
    ("ray.exceptions.OutOfMemoryError: 2 tasks were killed", "host-out-of-memory"),
    ("java.lang.OutOfMemoryError: GC overhead limit exceeded", "host-out-of-memory"),
    ("unable to open shared memory object </torch_1_2>: Too many open files (24)", "open-files"),
    ("unable to open shared memory object </torch_1_2> in read-write mode", "shared-memory"),
    ("WARNING - 14 CUDA memory allocation retries.", "allocation-retries")])
def test_a_message_gets_its_own_page(line, rule):
    log = write("a.log", timer_log(times(60)) + line + "\n")
    assert [finding["rule"] for finding in only_run(log)["findings"]] == [rule]


def test_the_message_that_ends_a_log_is_never_dropped():
    text = stamped_log(times(), before=lambda step: step % 50 == 7 and WARNINGS[step // 50 % 6])
    log = write("a.log", text + "RuntimeError: CUDA out of memory\n")
    assert "then the GPU ran out of memory" in prose(log)


@pytest.mark.parametrize("banner, rule", [
    ("num_workers: 8", "worker-startup"),
    ("num_workers: 8, persistent_workers=True", "kept-workers"),
    ("Ultralytics 8.3.1 num_workers: 8", "kept-workers")])
def test_workers_that_are_kept_are_not_said_to_restart(banner, rule):
    seconds = times(extra=lambda step: 9 * (step % 100 == 1))
    assert only_fault(write("a.log", f"{banner}\n{stamped_log(seconds)}"))["rule"] == rule
