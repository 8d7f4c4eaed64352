"""What the benchmarks share: the command line, whole-process timing and the printed verdict."""

import argparse
import compileall
import os
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

GENRETUI = str(Path(sys.executable).with_name("genretui"))
# No benchmark may reach the default wiki.
os.environ["GENRETUI_WIKI"] = "http://127.0.0.1:9/wiki/"
os.environ["GENRETUI_MUSICBRAINZ"] = os.environ["GENRETUI_WIKIDATA"] = "off"
# Installed peers come compiled; a checkout does not, where PYTHONDONTWRITEBYTECODE is set.
compileall.compile_dir(Path(__file__).parents[2] / "genretui", quiet=1)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    """Of the largest single process."""
    stdout: bytes


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="folder of labelled sets")
    return arguments


def run(*command, **options):
    """Time a whole process, from start to exit."""
    start = time.perf_counter()
    with TemporaryFile() as messages:
        words = [str(part) for part in command]
        process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=messages, **options)
        stdout = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            raise SystemExit(f"{' '.join(words[:6])} failed:\n{messages.read().decode()}")
    return Run(seconds, usage.ru_maxrss / 1024, stdout)


def unpack(data, name, into):
    """The folder of a set of pages, which ships as NAME.tar.xz."""
    if (data / name).is_dir():
        return data / name
    with tarfile.open(data / f"{name}.tar.xz") as archive:
        archive.extractall(into, filter="data")
    return Path(into) / name


def verdict(what, measured, *, at_least=None, at_most=None, unit="x"):
    met = measured >= at_least if at_most is None else measured <= at_most
    target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    print(f"{'met ' if met else 'MISS'}  {what}: {measured:.4g}{unit} ({target}{unit})", flush=True)
