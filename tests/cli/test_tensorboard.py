"""Event files and the folders that they make. Those that the tests write are simulated."""
import itertools
import resource
import shutil
import struct

import logs
import pytest
from conftest import DATA, SAMPLES, only_fault, only_run, prose, run, runs, serious, write
from trackers import events, image, masked_crc, scalar, tensor

PACE = 0.2
CLOCK = [0, *itertools.accumulate(logs.times(400, PACE))]
STEPS = range(1, len(CLOCK))


def save(records, folder="runs/base", name="1772445600.gpubox.41.0"):
    return write(f"{folder}/events.out.tfevents.{name}", events(records))


def losses(tag="train/loss", every=1, later=0):
    return [scalar(CLOCK[step] + later, step, tag) for step in STEPS if step % every == 0]


def test_a_recorded_lightning_run_is_diagnosed_with_its_settings():
    found = only_run(SAMPLES / "starved-in-tensorboard")
    (fault,) = serious(found)
    assert (fault["period_steps"], fault["cause"]) == (7, "dataloader")
    assert (found["name"], found["settings"]["framework"]) == ("version_0", "Lightning")


def test_a_recorded_trainer_run_is_one_run_whose_saves_are_known_from_its_arguments():
    found = only_run(DATA / "trackers" / "trainer")
    assert [source["role"] for source in found["sources"]] == ["log", "settings"]
    assert [(fault["period_steps"], fault["cause"]) for fault in serious(found)] == [
        (40, "checkpoint")]


CURVES = {
    "every tenth step": losses(every=10),
    "tensors": [tensor(CLOCK[step], step, "batch_loss") for step in STEPS],
    "more validation batches than steps": losses(every=5) + [
        scalar(CLOCK[-1] + n / 50, n, "val/loss") for n in range(1000)],
    "the epoch for a step": [scalar(CLOCK[step], step // 50, "train/loss") for step in STEPS],
    "samples for a step": [scalar(CLOCK[step], step * 64, "loss") for step in STEPS],
    "values logged in bulk": [scalar(CLOCK[-(-step // 20) * 20] + step % 20 / 1e5, step, "loss")
                              for step in STEPS if step % 20],
}


@pytest.mark.parametrize("case", CURVES)
def test_the_training_curve_is_chosen_and_counted_by_its_behaviour(case):
    found = only_run(save(CURVES[case]))
    assert found["step_seconds"] == pytest.approx(PACE, rel=0.03)
    assert found["verdict"] == "steady"


@pytest.mark.parametrize("tags, reading", [
    (["epoch_loss"], "described"), (["loss", "val_loss"], "described"), (["loss"], "guessed")])
def test_epochs_are_not_called_steps(tags, reading):
    found = only_run(save([scalar(n * 60.5, n, tag) for n in range(20) for tag in tags]))
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, 60.5)
    assert found["reading"] == reading


def test_other_curves_mark_the_evaluations_and_the_epochs():
    def at(step):
        return CLOCK[step] + (step - 1) // 100 * 2
    records = [scalar(at(step), step, "train/loss") for step in STEPS] + [
        scalar(at(100 * (n + 1)) + delay, n, tag) for n in range(4)
        for tag, delay in (("Loss/val", 0.5), ("Word_Error_Rate", 2))]
    found = only_run(save(records))
    assert (found["figures"]["epochs"], serious(found)) == (4, [])
    budget = {row["part"]: row["seconds"] for row in found["budget"]}
    assert budget["evaluation"] == pytest.approx(6, rel=0.05)


def test_a_folders_files_are_attempts():
    save(losses())
    save(losses(later=9000), name="1772454600.gpubox.77.0")
    found = only_run(".")
    assert (found["name"], found["figures"]["attempts"], found["findings"]) == ("base", 2, [])
    assert found["wall_seconds"] == pytest.approx(2 * CLOCK[-1], rel=0.02)


def test_ranks_that_share_a_folder_are_not_counted_twice():
    save(losses())
    save(losses(later=0.1), name="1772445600.gpubox.42.0")
    assert only_run(".")["wall_seconds"] == pytest.approx(CLOCK[-1], rel=0.02)


@pytest.mark.parametrize("files, count", [
    ({"fit/train": "1.box.41.0", "fit/validation": "9.box.41.1"}, 1),
    ({"fit": "1.box.41.0", "fit/loss_a": "5.box.41.1", "fit/Loss/b": "5.box.41.2"}, 1),
    ({"fit/gen": "1.box.41.0", "fit/dis": "1.box.41.1"}, 1),
    ({"fit/a": "1.box.41.0", "fit/b": "900.box.41.1"}, 2),
    ({"fit/a": "1.box.41.0", "fit/b": "1.box.42.0"}, 2),
])
def test_one_writers_folders_are_one_run(files, count):
    for folder, name in files.items():
        save(losses(), folder, name)
    assert len(runs(".")) == count


def test_histograms_that_come_with_the_spikes_are_blamed():
    clock = [0, *itertools.accumulate(logs.times(400, extra=lambda step: 3 * (step % 50 == 1)))]
    records = [scalar(clock[step], step, "loss")
               + image(clock[step] + 1, step, 9) * (step % 50 == 0) for step in STEPS]
    assert only_fault(save(records))["cause"] == "logging"


def test_a_file_that_is_cut_off_is_read_up_to_its_last_whole_record():
    path = save(losses())
    path.write_bytes(path.read_bytes()[:-9])
    found = only_run(path)
    assert (found["figures"]["last_step"], found["sources"][0]["assumed"] or "") == (
        399, "each logged value is taken as one step")


@pytest.mark.parametrize("damage, last_step", [
    (scalar(40, 200, "train/loss")[:-1] + b"?", 400),
    (struct.pack("<Q", 1 << 60) + masked_crc(struct.pack("<Q", 1 << 60)), 200),
])
def test_damage_is_skipped_and_its_offset_given(damage, last_step):
    before, after = losses(every=5)[:40], losses(every=5)[40:]
    found = only_run(save([*before, damage, *after]))
    assert f"at byte {len(events(before))} " in found["sources"][0]["assumed"]
    assert found["figures"]["last_step"] == last_step


def test_a_file_with_no_scalars_is_refused():
    assert "no value was logged at two" in run(save([image(1, 1, 9)]), status=2).stderr


@pytest.mark.unsanitized
def test_images_take_no_memory():
    path = save([])
    with path.open("ab") as file:
        for step in STEPS:
            file.write(scalar(CLOCK[step], step, "loss") + image(CLOCK[step], step, 1 << 20))
    cap = (200 << 20,) * 2
    found = only_run(path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap))
    shutil.rmtree("runs")
    assert found["steps"] == 399


def test_the_host_in_a_files_name_is_not_reported():
    assert "gpubox" not in prose(save(losses(), "runs/Mar02_10-00-00_gpubox"))
