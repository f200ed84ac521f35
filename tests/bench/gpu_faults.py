"""Trains ResNet-50 on a GPU with one real fault, for trying stallscan beside nvidia-smi.

    stallscan record --stacks -- python gpu_faults.py FAULT

The pictures and labels are random; the work, and each fault, are real. It needs PyTorch,
torchvision and tqdm, and was sized for an H100 and 16 cores.
"""

import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
import torchvision
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision.transforms.functional import pil_to_tensor
from tqdm import tqdm

FAULTS = "none few-workers no-workers save neighbour leak small-batch".split()
SECONDS = 40
NEIGHBOUR = """import sys, torch
square = torch.rand(8192, 8192, device="cuda")
sys.stdin.readline()
while True:
    (square @ square).sum().item()
"""


class Pictures(Dataset):
    def __init__(self) -> None:
        self.jpeg = io.BytesIO()
        Image.effect_noise((640, 480), 40).convert("RGB").save(self.jpeg, "JPEG", quality=90)

    def __len__(self) -> int:
        return 200_000

    def __getitem__(self, index: int) -> tuple[torch.Tensor, int]:
        picture = Image.open(io.BytesIO(self.jpeg.getvalue())).resize((224, 224))
        return pil_to_tensor(picture), index % 1000


def train(fault: str, folder: Path, neighbour: subprocess.Popen | None) -> None:
    workers = {"few-workers": 3, "no-workers": 0}.get(fault, 14)
    batch = 4 if fault == "small-batch" else 128
    print(f"batch_size={batch} num_workers={workers}", file=sys.stderr)
    loader = DataLoader(Pictures(), batch_size=batch, num_workers=workers, pin_memory=True)
    model = torchvision.models.resnet50().cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    frozen = torch.rand(500_000_000 if fault == "save" else 0, device="cuda")
    kept = []
    start = time.time()
    for step, (pictures, labels) in enumerate(bar := tqdm(loader, desc="Epoch 1"), 1):
        pictures = pictures.cuda(non_blocking=True) / 255
        loss = torch.nn.functional.cross_entropy(model(pictures), labels.cuda(non_blocking=True))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        if fault == "save" and step % 70 == 0:
            torch.save({"model": model.state_dict(), "frozen": frozen}, folder / "last.pt")
        elif fault == "leak":
            kept.append(pictures)
        if neighbour and time.time() > start + SECONDS / 2:
            neighbour.stdin.close()
        if time.time() > start + SECONDS:
            break


def main(fault: str) -> None:
    command = [sys.executable, "-c", NEIGHBOUR]
    neighbour = subprocess.Popen(command, stdin=subprocess.PIPE) if fault == "neighbour" else None
    try:
        with tempfile.TemporaryDirectory() as scratch:
            train(fault, Path(scratch), neighbour)
    finally:
        if neighbour:
            neighbour.kill()


if __name__ == "__main__":
    if sys.argv[1:] not in [[fault] for fault in FAULTS]:
        sys.exit(f"usage: gpu_faults.py {'|'.join(FAULTS)}")
    main(sys.argv[1])
