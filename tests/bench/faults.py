"""Trains a small network with one real fault, for trying `stallscan record`.

    stallscan record --stacks -- python faults.py FAULT

The pictures and labels are random; the work, and each fault, are real. It needs PyTorch,
torchvision, tqdm and TensorBoard, and was sized for two cores and no GPU.
"""

import io
import sys
import tempfile
import time
from pathlib import Path

import torch
import torchvision
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

FAULTS = "none jpeg spawn save histograms threads metric leak".split()
SECONDS = 36
BATCH = 32
SIDE = 32


class Pictures(Dataset):
    def __init__(self, length: int, decodes: bool) -> None:
        self.length = length
        self.ready = torch.rand(64, 3, SIDE, SIDE)
        self.jpeg = io.BytesIO()
        if decodes:
            Image.effect_noise((640, 480), 40).convert("RGB").save(self.jpeg, "JPEG", quality=90)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> tuple[torch.Tensor, int]:
        if not self.jpeg.tell():
            return self.ready[index % 64], index % 10
        picture = Image.open(io.BytesIO(self.jpeg.getvalue())).resize((SIDE, SIDE))
        return torchvision.transforms.functional.to_tensor(picture), index % 10


def make_loader(fault: str) -> DataLoader:
    steps = {"jpeg": 120, "spawn": 150}.get(fault, 400)
    return DataLoader(
        Pictures(steps * BATCH, decodes=fault == "jpeg"),
        batch_size=BATCH,
        num_workers={"jpeg": 4, "spawn": 2}.get(fault, 0),
        multiprocessing_context="spawn" if fault == "spawn" else None,
    )


def make_model() -> nn.Module:
    return nn.Sequential(
        *(nn.Conv2d(3, 24, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(24, 48, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(48 * 8 * 8, 128), nn.ReLU(), nn.Linear(128, 10)),
    )


def accuracy(history: list[tuple[int, int]]) -> float:
    return sum(1 for guess, label in history if guess == label) / len(history)


def train(fault: str, folder: Path) -> None:
    model, loader = make_model(), make_loader(fault)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    if fault == "histograms":
        from torch.utils.tensorboard import SummaryWriter

        writer = SummaryWriter(folder)
    frozen = torch.rand(100_000_000 if fault == "save" else 0)
    history: list[tuple[int, int]] = []
    seen = torch.empty(0, 3, SIDE, SIDE)
    start, step, epoch = time.time(), 0, 0
    while time.time() < start + SECONDS:
        epoch += 1
        for pictures, labels in tqdm(loader, desc=f"Epoch {epoch}"):
            scores = model(pictures)
            loss = nn.functional.cross_entropy(scores, labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            step += 1
            if fault == "save" and step % 150 == 0:
                torch.save({"model": model.state_dict(), "frozen": frozen}, folder / "last.pt")
            elif fault == "histograms":
                for name, weights in model.named_parameters():
                    writer.add_histogram(name, weights, step)
            elif fault == "metric":
                history += zip(scores.argmax(1).tolist() * 8, labels.tolist() * 8)
                accuracy(history)
            elif fault == "leak":
                seen = torch.cat([seen, pictures[:16]])
            if time.time() > start + SECONDS:
                break


if __name__ == "__main__":
    if sys.argv[1:] not in [[fault] for fault in FAULTS]:
        sys.exit(f"usage: faults.py {'|'.join(FAULTS)}")
    torch.set_num_threads(16 if sys.argv[1] == "threads" else 1)
    with tempfile.TemporaryDirectory() as scratch:
        train(sys.argv[1], Path(scratch))
