"""Packs a staged bundle as a wheel. usage: wheel.py STAGE VERSION FOLDER"""
import base64
import hashlib
import platform
import re
import subprocess
import sys
import zipfile
from pathlib import Path

SUMMARY = "Tells why model training is slow, from the logs you already have"


def platform_tag(stage: Path) -> str:
    """By the newest glibc symbol that the program or any of its libraries needs."""
    programs = [stage / "bin/stallscan", *stage.glob("lib/stallscan/*")]
    needs = subprocess.run(["readelf", "--version-info", *programs], check=True,
                           capture_output=True, text=True).stdout
    minor = max(int(number) for number in re.findall(r"Name: GLIBC_2\.(\d+)", needs))
    return f"manylinux_2_{minor}_{platform.machine()}"


def members(stage: Path, version: str, tag: str) -> dict[str, bytes]:
    """pip puts `scripts` in bin/ and `data` beside it, so the bundle's layout holds."""
    data, info = f"stallscan-{version}.data", f"stallscan-{version}.dist-info"
    places = {"bin": f"{data}/scripts", "lib": f"{data}/data/lib",
              "share/man": f"{data}/data/share/man", "share/licenses": f"{info}/licenses"}
    files = {f"{place}/{path.relative_to(stage / folder)}": path.read_bytes()
             for folder, place in places.items()
             for path in sorted((stage / folder).rglob("*")) if path.is_file()}
    files[f"{info}/METADATA"] = (f"Metadata-Version: 2.1\nName: stallscan\nVersion: {version}\n"
                                 f"Summary: {SUMMARY}\nLicense: MIT, and the bundled libraries' own"
                                 "\n").encode()
    files[f"{info}/WHEEL"] = ("Wheel-Version: 1.0\nGenerator: stallscan\nRoot-Is-Purelib: false\n"
                              f"Tag: {tag}\n").encode()
    record = "".join(f"{name},sha256={digest(content)},{len(content)}\n"
                     for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return files


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def main(stage: Path, version: str, folder: Path) -> None:
    tag = f"py3-none-{platform_tag(stage)}"
    path = folder / f"stallscan-{version}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in members(stage, version, tag).items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            wheel.writestr(member, content, zipfile.ZIP_DEFLATED)
    print(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
