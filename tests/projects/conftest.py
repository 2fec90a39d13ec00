import pytest


@pytest.fixture
def check(command):
    return lambda *args: command("check", *args, "--jobs", "1", "--no-cache", "--output-format", "json")


@pytest.fixture
def lay_out(write):
    def lay_out(files, folder="."):
        for name, text in files.items():
            write(f"{folder}/{name}", text)

    return lay_out
