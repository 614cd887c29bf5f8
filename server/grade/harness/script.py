"""Runs the submission as a script, with the prompts of input() left out."""

from common import load, prepare


def run(filename: str, ignore_prompts: bool) -> None:
    prepare(filename, ignore_prompts)
    load(filename, "__main__")
