"""`stallscan record` with real processes: what it leaves, and that the job notices nothing."""
import contextlib
import fcntl
import os
import pty
import resource
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, only_run, run, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="recording needs Linux")
RECORD = [BINARY, "record", "--into", "rec", "--every", "0.1"]
# A job that goes on until the recording holds the text, so that no test rests on a speed.
UNTIL = """
import os, signal, subprocess, sys, time
def until(text, times=1, work=lambda: time.sleep(0.01)):
    deadline = time.time() + 60
    while open('rec/samples.txt').read().count(text) < times and time.time() < deadline:
        work()
def samples(more, **options):
    until('\\nm ', open('rec/samples.txt').read().count('\\nm ') + more, **options)
"""
CATCHES = """
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
    signal.signal(number, lambda n, _: os.write(1, signal.Signals(n).name.encode() + b'\\n'))
print('ready', os.getpid())
sys.stdin.readline()
samples(5)
print('done')
"""


def job(code):
    return ["--", sys.executable, str(write("job.py", UNTIL + code))]


def record(code, *options, **keywords):
    return run(*RECORD[1:], *options, *job(code), **keywords)


def lines(opening):
    found = Path("rec/samples.txt").read_text().splitlines()
    return [line.split()[len(opening.split()):] for line in found if line.startswith(opening + " ")]


def track(column):
    (columns,) = lines("columns process")
    cells = [row[1 + columns.index(column)] for row in lines("p")]
    return [float(cell) for cell in cells if cell != "-"]


def wait_for(condition):
    deadline = time.time() + 60
    while not condition():
        assert time.time() < deadline
        time.sleep(0.01)


def state_of(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    return "Z"


def stand_in(name, script):
    write(f"bin/{name}", "#!/bin/sh\n" + script).chmod(0o755)
    return {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


@contextlib.contextmanager
def started(code):
    with subprocess.Popen([*RECORD, *job(code)], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True, start_new_session=True) as process:
        yield process, int(process.stdout.readline().split()[1])


class Terminal:
    def __init__(self, command):
        self.pid, self.descriptor = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
            os.execvp(command[0], command)
        self.seen = b""

    def until(self, text):
        while text not in self.seen:
            assert select.select([self.descriptor], [], [], 60)[0], self.seen
            self.seen += os.read(self.descriptor, 4096)
        return self.seen

    def type(self, keys):
        os.write(self.descriptor, keys)

    def close(self):
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        os.close(self.descriptor)
        return status


def test_input_output_and_status_are_the_jobs():
    code = "print(input().upper()); print('aside', file=sys.stderr); samples(2); sys.exit(7)"
    done = record(code, input="text\n", status=7)
    assert done.stdout == "TEXT\n" and done.stderr.startswith("aside\n")
    assert done.stderr.endswith("recorded in rec; for the report, run: stallscan rec\n")


def test_any_bytes_pass_unchanged():
    noise = write("noise", os.urandom(1 << 20))
    with open("copy", "wb") as copy:
        run(*RECORD[1:], "--", "cat", noise, stdout=copy)
    assert Path("copy").read_bytes() == noise.read_bytes()


def test_the_jobs_own_options_are_left_alone():
    assert run(*RECORD[1:], "--", "echo", "-j4", "--pid", "--", "x").stdout == "-j4 --pid -- x\n"


def test_a_job_that_a_signal_ends_ends_the_recorder_so():
    record("os.kill(os.getpid(), signal.SIGTERM)", status=-signal.SIGTERM)


def test_a_missing_command_fails_as_in_a_shell():
    assert "no-such-job" in run(*RECORD[1:], "--", "no-such-job", status=127).stderr


def test_each_line_and_frame_is_stamped():
    record("sys.stderr.write('\\r 1/2'); samples(1); sys.stderr.write('\\r 2/2\\n'); print('end')")
    stamps = {line[24:]: line[:23] for line in Path("rec/output.log").read_text().splitlines()}
    assert sorted(stamps) == [" 1/2", " 2/2", "end"] and stamps[" 1/2"] <= stamps[" 2/2"]


def test_a_terminal_stays_one_and_shows_the_same():
    code = ("print(sys.stdin.isatty(), sys.stdout.isatty(), os.get_terminal_size(2))\n"
            "sys.stderr.write('\\r\\x1b[32m 50%\\x1b[0m\\r100%\\n'); print('done')")
    screens = []
    for command in (job(code)[1:], RECORD + job(code)):
        terminal = Terminal(command)
        screens.append(terminal.until(b"done\r\n").partition(b"done")[0])
        assert terminal.close() == 0
    assert screens[0] == screens[1] and b"True True" in screens[0] and b"=100" in screens[0]


def test_the_window_size_follows():
    terminal = Terminal(RECORD + job("print('ready')\nwhile os.get_terminal_size(1).columns != 61:"
                                     " time.sleep(0.01)\nprint('done')"))
    terminal.until(b"ready")
    fcntl.ioctl(terminal.descriptor, termios.TIOCSWINSZ, struct.pack("4H", 30, 61, 0, 0))
    terminal.until(b"done")
    assert terminal.close() == 0


def test_ctrl_c_reaches_the_job_once_and_lets_it_finish():
    terminal = Terminal(RECORD + job(CATCHES))
    terminal.until(b"ready")
    terminal.type(b"\x03")
    terminal.until(b"SIGINT")
    terminal.type(b"\n")
    assert terminal.until(b"done").count(b"SIGINT") == 1 and terminal.close() == 0


def test_ctrl_z_stops_the_job_and_fg_resumes_it():
    terminal = Terminal(["bash", "--norc", "-i"])
    terminal.type(" ".join(RECORD + job(CATCHES)).encode() + b"\n")
    terminal.until(b"ready")
    wait_for(lambda: lines("born"))
    pid = lines("born")[0][0]
    terminal.type(b"\x1a")
    terminal.until(b"Stopped")
    wait_for(lambda: state_of(pid) == "T")
    terminal.type(b"fg; exit\n")
    wait_for(lambda: state_of(pid) != "T")
    terminal.type(b"\n")
    terminal.until(b"recorded in")
    assert terminal.close() == 0


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["to the recorder", "to the group"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_a_schedulers_signal_reaches_the_job_once(send, number):
    with started(CATCHES) as (process, _):
        send(process.pid, number)
        assert process.stdout.readline() == number.name + "\n"
        assert process.communicate("\n")[0] == "done\n" and process.returncode == 0


def test_killed_it_leaves_the_job_running_and_a_readable_folder():
    with started("samples(9); print('ready', os.getpid()); input(); print('done')") as (process, _):
        assert only_run("rec")["figures"]["host_samples"] >= 9  # while it still records
        process.kill()
        assert process.communicate("\n")[0] == "done\n"
    assert only_run("rec")["figures"]["host_samples"] >= 9


def test_a_full_disk_is_said_once_and_the_job_goes_on():
    done = record("for n in range(3000): print('line', n)",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert done.stdout.count("line") == 3000 and done.stderr.count("the job goes on") == 1


def test_a_folder_that_cannot_be_made_does_not_stop_the_job():
    done = run("record", "--into", write("file", "") / "rec", "--", "echo", "ran")
    assert done.stdout == "ran\n" and "unrecorded" in done.stderr


def test_an_earlier_recording_is_kept():
    record("print('first')")
    assert "rec-2" in record("print('second')").stderr
    assert "first" in Path("rec/output.log").read_text()


def test_work_writes_memory_and_threads_are_sampled():
    record("import threading\nheld = b'x' * (200 << 20)\n"
           "threading.Thread(target=time.sleep, args=[99], daemon=True).start()\n"
           "samples(8, work=lambda: (open('out', 'wb').write(held[:1 << 20]), sum(range(99999))))")
    assert max(track("cpu")) > 0 and max(track("write")) > 1 << 20
    assert max(track("memory")) >= 200 and max(track("threads")) == 2


def test_workers_are_counted_with_their_births_and_deaths():
    record("import multiprocessing\ndef spin():\n    while True: pass\n"
           "workers = [multiprocessing.get_context('fork').Process(target=spin) for _ in 'abc']\n"
           "samples(3, work=lambda: sum(range(99999)))\nfor w in workers: w.start()\n"
           "samples(20, work=lambda: sum(range(99999)))\nfor w in workers: w.kill(); w.join()\n"
           "until('died', 3)")
    assert [birth[2] for birth in lines("born")].count("forked") == len(lines("died")) == 3
    assert only_run("rec")["settings"]["workers"] in (3, "3")


def test_only_listed_variables_and_no_arguments_are_kept():
    environment = {**os.environ, "OMP_NUM_THREADS": "3", "HF_TOKEN": "hush"}
    run(*RECORD[1:], *job("samples(2)"), "--key=hush", env=environment)
    assert ["OMP_NUM_THREADS=3"] in lines("fact variable")
    assert "hush" not in Path("rec/samples.txt").read_text()


def test_gpu_samples_are_kept_and_the_sampler_ends_with_the_job():
    smi = stand_in("nvidia-smi", "echo $$ > smi.pid\nwhile sleep 0.05; do echo '0, NVIDIA L4, "
                                 "550, 97, 900, 23034, 60, 70.5, 72, 2040, 2040, 0x0'; done")
    record("until('\\ng 0', 5)", env=smi)
    found = only_run("rec")
    assert found["figures"]["util_mean"] == 97 and found["settings"]["gpu"] == "NVIDIA L4"
    assert state_of(Path("smi.pid").read_text().strip()) == "Z"


def test_a_sampler_that_fails_is_said_once():
    done = record("until('working nvidia-smi'); samples(3)", env=stand_in("nvidia-smi", "exit 9"))
    assert done.stderr.count("nvidia-smi has stopped") == 1
    assert "nvidia-smi" in only_run("rec")["settings"]["not_recorded"]


def test_a_py_spy_that_spins_is_started_again():
    spy = stand_in("py-spy", "if mkdir tried; then trap '' INT; while :; do :; done; fi\n"
                             "for last; do :; done\ntrap 'echo \"main (job.py:3);forward (job.py:9)"
                             " 80\" > $last; exit' INT\ntouch again; while sleep 0.05; do :; done")
    record("while not os.path.exists('again'): time.sleep(0.05)", "--stacks", env=spy)
    assert only_run("rec")["figures"]["stack_samples"] == 80


def test_a_running_job_is_watched_and_left_alone():
    with subprocess.Popen(["sleep", "99"]) as sleeper:
        run(*RECORD[1:], "--for", "1", "--pid", str(sleeper.pid))
        assert sleeper.poll() is None and lines("born")[0][0] == str(sleeper.pid)
        sleeper.kill()


def test_the_nodes_of_a_job_read_as_one_run():
    for node in "01":
        slurm = {"SLURM_JOB_ID": "7", "SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "2"}
        run("record", "--every", "0.05", "--", "sleep", "1",
            env={**os.environ, **slurm, "SLURM_PROCID": node})
    assert len(only_run("stallscan-7.0")["sources"]) == 2


@pytest.mark.parametrize("words", [
    ["record"], ["record", "--pid", "1", "--", "true"], ["record", "--every", "0", "--", "true"],
    ["record", "--for", "3", "--", "true"], ["record", "--pid", "99999999"], ["--stacks", "x.log"],
    ["record", "-o", "report.pdf", "--", "true"]])
def test_a_mistake_is_refused_before_the_job_starts(words):
    assert run(*words, status=2).stderr.startswith("stallscan: ") and not os.listdir()


def test_the_recipe_for_other_systems_stamps_whole_lines():
    recipe = (ROOT / "docs/recording.md").read_text().split("```python\n")[1].split("```")[0]
    loop = "import time\nfor n in range(30): time.sleep(0.01); print('step', n, 'loss', 0.5)"
    subprocess.run([sys.executable, write("train.py", recipe + loop)], check=True,
                   capture_output=True)
    assert only_run("run.log")["figures"]["last_step"] == 29
