"""The call that this process serves: its input, its log, and its line to the server."""

from __future__ import annotations

import json
import os
import threading
import traceback
from pathlib import Path
from typing import Any, BinaryIO, Dict

from ._errors import UnsupportedError

Texts = Dict[str, str]


class Call:
    """One run of one hook."""

    def __init__(self, folder: Path, answers: BinaryIO, queries: BinaryIO, output: int) -> None:
        self._folder = folder
        self._answers = answers
        self._queries = queries
        self._output = output
        self._one_query = threading.Lock()
        self.event: dict[str, Any] = self._read("event.json")
        setup = self._read("python.json")
        self.script: str = setup["script"]
        self.environment: Texts = setup["environment"]
        self.conf: Texts = setup["conf"]
        #: For each kind of object, and for "resource", the type of each name.
        self.types: dict[str, Texts] = setup["types"]
        #: For "job" and "node", the names that this event lets a hook set.
        self.settable: dict[str, list[str]] = setup["settable"]
        #: What the hook has set, by name; None unsets.
        self.job_changes: dict[str, str | None] = {}
        self.vnode_changes: dict[str, dict[str, str | None]] = {}
        self.wants_rerun = False

    @property
    def an_event(self) -> str:
        """The event's name, with its article."""
        name = self.event["event"]
        return f"an {name}" if name.startswith("exec") else f"a {name}"

    def _read(self, name: str) -> Any:
        return json.loads((self._folder / name).read_bytes())

    def query(self, kind: str, name: str = "", queue: str = "", own: bool = False) -> dict[str, Texts]:
        """The attributes of each object of this kind, or of the one that is named."""
        with self._one_query:
            question = json.dumps({"kind": kind, "name": name[:1000], "queue": queue[:1000], "own": own})
            self._queries.write(question.encode() + b"\n")
            self._answers.readline()
            found: dict[str, Texts] = self._read("answer.json")
            return found

    def log(self, level: str, text: str) -> None:
        lines = "".join(f"{level}: {line}\n" for line in text.splitlines())
        os.write(self._output, lines.encode(errors="backslashreplace"))

    def at_line(self, text: str) -> str:
        """The text, after the line of the hook that is being run."""
        lines = [frame.lineno for frame in traceback.extract_stack() if frame.filename == self.script]
        return f"line {lines[-1]}: {text}" if lines else text

    def lacks(self, what: str) -> UnsupportedError:
        """Logs it at once, since many hooks catch every exception."""
        message = self.at_line(f"Millrace does not support {what}")
        self.log("error", message)
        return UnsupportedError(message)


_current: list[Call] = []


def begin(folder: Path, answers: BinaryIO, queries: BinaryIO, output: int) -> Call:
    _current.append(Call(folder, answers, queries, output))
    return current()


def current() -> Call:
    return _current[0]
