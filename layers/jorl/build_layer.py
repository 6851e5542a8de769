"""Builds the Lambda layer without Docker: `python3 build_layer.py FOLDER ARCHITECTURE PYTHON313`.

Zig compiles the kernel for either processor and for Lambda's glibc, whatever this machine has.
"""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
PROCESSORS = {"arm64": "aarch64", "x86_64": "x86_64"}
RUNTIME = "3.13"
# Lambda's limit of 50 MB zipped is for direct uploads, and `sam deploy` goes through S3.
MAX_UNZIPPED_BYTES = 250_000_000

_TOOLS = ("Cython==3.3.2", "ziglang==0.17.1")
_SERVICES = ("s3", "sqs", "sts")
# These serve only the command. Served models come from S3, but entities use the default one, and
# `near` and `within` look in the built-in gazetteer for a name that the served model lacks.
_LEFT_OUT = (
    "adding.py",
    "_cli",
    "pages",
    "server.py",
    "site.py",
    "wikipedia",
    "__pycache__",
    "*.so",
    "*.px?",
    "*.pyx",
)


def build(folder: Path, architecture: str, runtime_python: str) -> None:
    packages, processor = folder / "python", PROCESSORS[architecture]
    # With only the newer tag some wheels are not found; with only the older, numpy is old.
    platforms = [f"--platform={tag}_{processor}" for tag in ("manylinux_2_28", "manylinux2014")]
    _pip(
        *(
            "--requirement",
            Path(__file__).with_name("requirements.txt"),
            "--no-deps",
            "--no-compile",
        ),
        *("--target", packages, "--python-version", RUNTIME, "--only-binary=:all:", *platforms),
    )
    _prune(packages)
    shutil.copytree(ROOT / "jorl", packages / "jorl", ignore=shutil.ignore_patterns(*_LEFT_OUT))
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, packages / "jorl")
    _compile_kernel(packages / "jorl/_kernel/core.abi3.so", processor)
    _precompile(packages, runtime_python)
    _check_size(folder)


def _pip(*arguments: object) -> None:
    _run(
        sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments
    )


def _run(*command: object, **variables: str) -> None:
    subprocess.run(list(map(str, command)), check=True, env=os.environ | variables)


def _prune(packages: Path) -> None:
    services = [x for x in (packages / "botocore/data").iterdir() if x.is_dir()]
    unused = [x for x in services if x.name not in _SERVICES]
    for folder in (*unused, *packages.glob("numpy/**/tests"), *packages.glob("bin")):
        shutil.rmtree(folder, ignore_errors=True)


def _compile_kernel(output: Path, processor: str) -> None:
    tools = ROOT / "build" / "-".join(("tools", *_TOOLS, sys.implementation.cache_tag))
    if not tools.exists():
        _pip("--target", tools, *_TOOLS)
    with TemporaryDirectory() as scratch:
        source, headers = Path(scratch, "core.cpp"), _headers(Path(scratch, "include"))
        kernel = ROOT / "jorl/_kernel/core.pyx"
        _run(sys.executable, "-m", "cython", "--cplus", kernel, "-o", source, PYTHONPATH=str(tools))
        _run(
            *(sys.executable, "-m", "ziglang", "c++", "-target", f"{processor}-linux-gnu.2.28"),
            # As in setup.py, so that both builds give the same weights.
            *("-O3", "-ffp-contract=off", "-DPy_LIMITED_API=0x030B0000", "-fwrapv", "-DNDEBUG"),
            *("-shared", "-fPIC", "-s", "-w", "-I", headers, source, "-o", output),
            PYTHONPATH=str(tools),
        )


def _headers(copy: Path) -> Path:
    """Copy this Python's C headers. Any 64-bit 3.11 or later will do, as the ABI is stable."""
    own = Path(sysconfig.get_path("include"))
    shutil.copytree(own, copy)
    # Debian's pyconfig.h only points to one for each processor.
    real = own.parent / (sysconfig.get_config_var("MULTIARCH") or "") / own.name / "pyconfig.h"
    if real.exists():
        shutil.copy(real, copy)
    return copy


def _precompile(packages: Path, runtime_python: str) -> None:
    """Compile to bytecode now. A layer is read-only, so each cold start would do it again."""
    try:
        _run(
            runtime_python,
            "-m",
            "compileall",
            "-q",
            "--invalidation-mode=unchecked-hash",
            "-s",
            packages,
            "-p",
            "/opt/python",
            packages,
        )
    except (OSError, subprocess.CalledProcessError):
        print(f"Cannot run {runtime_python}: the layer will start more slowly.", file=sys.stderr)


def _check_size(folder: Path) -> None:
    files, archive = [x for x in folder.rglob("*") if x.is_file()], io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for file in files:
            zipped.write(file, file.relative_to(folder))
    packed, unpacked = archive.tell(), sum(file.stat().st_size for file in files)
    print(f"The layer: {packed / 1e6:.0f} MB zipped, {unpacked / 1e6:.0f} MB unzipped")
    if unpacked > MAX_UNZIPPED_BYTES:
        raise SystemExit("That is more than Lambda takes.")


if __name__ == "__main__":
    build(Path(sys.argv[1]), sys.argv[2], sys.argv[3])
