#!/usr/bin/python3
"""Grades students' programs whose results were recorded, and compares the verdicts with those.

The corpus is gzipped JSON Lines of `id`, `code`, `stdout` and `exit_code`. An id is
SET/correct_QUESTION_NUMBER or SET/wrong_QUESTION_NUMBER, and each program ends in its question's
tests, as lines of print(repr(CALL)). Each question becomes two assignments: one with a test for
each call, and one that compares the output of the whole program.
"""

import argparse
import ast
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from daemon import CLOCHE

CALL = re.compile(r"print\(repr\((.*)\)\)")
Verdicts = dict[str, list[str]]


def lines_of(output: str) -> list[str]:
    return [line.rstrip() for line in output.rstrip().splitlines()]


def calls_of(program: dict) -> list[str]:
    last_block = program["code"].rstrip().rpartition("\n\n")[2]
    return CALL.findall(last_block)


def same_value(shown: str, expected: str) -> bool:
    try:
        return ast.literal_eval(shown) == ast.literal_eval(expected)
    except (SyntaxError, ValueError):
        return False


def implied_by_calls(program: dict, answers: list[str]) -> list[str]:
    """As far as the run got; nothing if the student's own printing hides which line is whose."""
    lines, failed = program["stdout"].splitlines(), program["exit_code"] != 0
    prints = program["code"].count("print") > len(answers)
    if prints and (failed or len(lines) != len(answers)):
        return []
    verdicts = [
        "accepted" if same_value(line, answer) else "wrong_answer"
        for line, answer in zip(lines, answers, strict=False)
    ]
    return verdicts + ["runtime_error"] * failed


def implied_by_output(program: dict, output: str) -> list[str]:
    if program["exit_code"] != 0:
        return ["runtime_error"]
    return ["accepted" if lines_of(program["stdout"]) == lines_of(output) else "wrong_answer"]


def grade(assignment: dict[str, str], submissions: dict[str, str]) -> Verdicts:
    with tempfile.TemporaryDirectory() as scratch:
        folders = Path(scratch, "assignment"), Path(scratch, "class")
        for folder, files in zip(folders, (assignment, submissions), strict=True):
            folder.mkdir()
            for name, text in files.items():
                (folder / name).write_text(text)
        report = subprocess.check_output([CLOCHE, "grade", *map(str, folders), "--json"])
    return {
        f"{row['name']}.py": [test["verdict"] for test in row["tests"]]
        for row in json.loads(report)["submissions"]
    }


def compare(label: str, implied: Verdicts, given: Verdicts) -> bool:
    wrong = [name for name, known in implied.items() if given[name][: len(known)] != known]
    students, verdicts = sum(map(bool, implied.values())), sum(map(len, implied.values()))
    print(f"{label:24} {students:5} students {verdicts:6} verdicts {len(wrong):4} differ")
    for name in wrong:
        print(f"  {name}: recorded {implied[name]}, graded {given[name]}")
    return not wrong


def check_question(question: str, programs: dict[str, dict]) -> bool:
    right = [program for name, program in programs.items() if name.startswith("correct")]
    output = Counter(program["stdout"] for program in right).most_common(1)[0][0]
    calls, answers = calls_of(right[0]), output.splitlines()
    settings = "steps = 10000000\n" + "".join(
        f"[test {number}]\ncall = {call}\nreturns = {answer}\n"
        for number, (call, answer) in enumerate(zip(calls, answers, strict=True))
    )
    tests = "".join(f"print(repr({call}))\n" for call in calls)
    whole = {name: program["code"] for name, program in programs.items()}
    own = {name: code.removesuffix(tests) for name, code in whole.items()}
    by_calls = compare(
        f"question {question}, calls",
        {name: implied_by_calls(program, answers) for name, program in programs.items()},
        grade({"assignment.ini": settings}, own),
    )
    by_output = compare(
        f"question {question}, output",
        {name: implied_by_output(program, output) for name, program in programs.items()},
        grade({"all.ans": output}, whole),
    )
    return by_calls and by_output


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--question", help="only this one")
    options = parser.parse_args()
    questions: dict[str, dict[str, dict]] = defaultdict(dict)
    with gzip.open(options.corpus, "rt") as file:
        for program in map(json.loads, file):
            name = program["id"].rpartition("/")[2]
            questions[name.split("_")[1]][f"{name}.py"] = program
    chosen = [options.question] if options.question else sorted(questions)
    return not all([check_question(question, questions[question]) for question in chosen])


if __name__ == "__main__":
    sys.exit(main())
