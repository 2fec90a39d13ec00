"""Neovim as a client of `pacsym server`, driven from Python."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

PATIENCE = 120  # seconds; only a failing test waits so long


class Editor:
    """Lines count from 1. A mark is [line, column in bytes, severity, message]."""

    def __init__(self, process):
        self.process = process

    def __call__(self, *call):
        print(json.dumps(call), file=self.process.stdin, flush=True)
        ok, result = json.loads(self.process.stdout.readline())
        assert ok, result
        return result

    def until(self, wanted, *call):
        """Repeats a call until its answer is wanted, and returns that answer."""
        deadline = time.monotonic() + PATIENCE
        while not wanted(answer := self(*call)):
            assert time.monotonic() < deadline, answer
            self("marks")
        return answer

    def marks_on(self, *lines):
        return self.until(lambda marks: sorted(mark[0] for mark in marks) == list(lines), "marks")

    def hover(self, line, character=0):
        return self.until(lambda text: text and "being checked" not in text, "hover", line, character)

    @property
    def server(self):
        [server] = psutil.Process(self.process.pid).children()
        return server


@contextmanager
def neovim(*options):
    driver = Path(__file__).with_name("driver.lua")
    with tempfile.TemporaryDirectory() as home:
        places = {f"XDG_{name}_HOME": home for name in ("CACHE", "DATA", "STATE")}
        environment = os.environ | places | {"DRIVER": str(driver)}
        command = [
            "nvim",
            "--headless",
            "-u",
            "NONE",
            "-i",
            "NONE",
            "-n",
            "-c",
            "lua dofile(vim.env.DRIVER)",
            "-c",
            "cq",
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            editor = Editor(process)
            editor("start", [sys.executable, "-m", "pacsym", "server", *options])
            yield editor
