"""Shows that tests catch changes that would spoil stored models: `python -m benchmarks.mutations`.

Each change is made to a fresh copy of the tree, whose kernel is then built without optimisation.
"""

import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
GUARDS = ("tests/kernel/test_golden_slots.py", "tests/places/test_varied_posts.py")

_FOLDERS = ("jorl", "tests", "infra", "functions", "examples")
_FILES = ("setup.py", "pyproject.toml", "README.md", "LICENSE", "NOTICE")
_TESTS_FAILED = 1  # pytest's exit status; higher ones mean that it could not run them


@dataclass(frozen=True)
class Edit:
    path: str
    old: str
    new: str

    def apply(self, tree: Path) -> None:
        text = (tree / self.path).read_text(encoding="utf-8")
        if text.count(self.old) != 1:
            raise SystemExit(f"{self.path} does not hold {self.old!r} once; update {__file__}.")
        (tree / self.path).write_text(text.replace(self.old, self.new), encoding="utf-8")


MUTATIONS = {
    "a bucket": Edit("jorl/_core/format_1.py", "[30, 60, 96]", "[30, 64, 96]"),
    "an enum's order": Edit(
        "jorl/_kernel/text/lexeme.pxi", "    TITLE\n    STORM\n", "    STORM\n    TITLE\n"
    ),
    "hashtag splitting": Edit("jorl/_kernel/text/hashtags.pxi", "15 + 2.3 *", "15 + 1.3 *"),
    "folding": Edit("jorl/_kernel/text/folding.pxi", '"ø": "o"', '"ø": "oe"'),
}
_UNOPTIMISED = Edit("setup.py", '"-O3"', '"-O0"')


def failures(*edits: Edit) -> Counter[str]:
    """How many cases of each test fail after the edits."""
    with TemporaryDirectory() as folder:
        tree = Path(folder)
        for name in _FOLDERS:
            built = shutil.ignore_patterns("*.so", "__pycache__")
            shutil.copytree(ROOT / name, tree / name, ignore=built)
        for name in _FILES:
            shutil.copy(ROOT / name, tree)
        for edit in (*edits, _UNOPTIMISED):
            edit.apply(tree)
        _run(tree, "pip", "install", "--no-deps", "--target", "installed", ".")
        for kernel in tree.glob("installed/jorl/_kernel/*.so"):
            shutil.copy(kernel, tree / "jorl" / "_kernel")
        report = _run(tree, "pytest", "-q", "--tb=no", "-rf", *GUARDS, allowed=_TESTS_FAILED)
    return Counter(re.findall(r"^FAILED \S+?::(\w+)", report, re.MULTILINE))


def _run(tree: Path, *module: str, allowed: int = 0) -> str:
    done = subprocess.run([sys.executable, "-m", *module], cwd=tree, capture_output=True, text=True)
    if done.returncode not in (0, allowed):
        raise SystemExit(f"{module[0]} failed on the copy:\n{done.stdout}{done.stderr}")
    return done.stdout


def main() -> None:
    if failed := failures():
        raise SystemExit(f"These tests fail with nothing altered: {', '.join(failed)}")
    missed = []
    for name, edit in MUTATIONS.items():
        failed = failures(edit)
        tests = [f"{test} ({count})" for test, count in failed.items()]
        print(f"{name}:", *(tests or ["NO TEST FAILS"]), sep="\n  ", flush=True)
        if not failed:
            missed.append(name)
    if missed:
        raise SystemExit(f"No test guards {', '.join(missed)}.")


if __name__ == "__main__":
    main()
