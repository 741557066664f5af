"""Runs a server's Python hooks, one at a time, each in a fresh fork of this warm process.

The server names a call's folder in a line on stdin. The fork answers on stdout with any number of
queries and then "done". A fork that ends in any other way takes the worker with it, which is how
the server learns of a crash.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from pbs import _call, _errors, _event

SERVED = 87


def run_script(script: str, main: ModuleType) -> None:
    code = compile(Path(script).read_bytes(), script, "exec", dont_inherit=True)
    main.__file__ = script
    sys.modules["__main__"] = main
    sys.argv = [script]
    exec(code, main.__dict__)  # noqa: S102


def reply_of(call: _call.Call, main: ModuleType) -> dict[str, Any]:
    event = _event.begin(call)
    try:
        run_script(call.script, main)
    except SystemExit:
        # As in PBS, the status means nothing: only reject() rejects.
        pass
    except BaseException as failure:  # noqa: BLE001
        for line in traceback.format_exc().splitlines():
            call.log("error", line)
        return {"failure": str(failure) if isinstance(failure, _errors.UnsupportedError) else ""}
    return event.reply()


def serve() -> int:
    # The hook and its children get other standard streams, so nothing of theirs reaches the server's.
    requests = os.fdopen(os.dup(0), "rb", buffering=0)
    replies = os.fdopen(os.dup(1), "wb", buffering=0)
    os.register_at_fork(after_in_child=requests.close)
    os.register_at_fork(after_in_child=replies.close)
    line = requests.readline()
    if not line:
        return 0
    folder = Path(os.fsdecode(line[:-1]))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(folder / "output", os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)

    call = _call.begin(folder, requests, replies, output)
    os.environ.update(call.environment)
    os.chdir(folder / "work")
    own_pid = os.getpid()
    hook = ModuleType("__main__")
    reply = reply_of(call, hook)
    if os.getpid() != own_pid:
        return 0
    # PBS flushes the files that a hook leaves open, when it drops the hook's variables.
    hook.__dict__.clear()
    (folder / "reply.json").write_text(json.dumps(reply), encoding="ascii")
    replies.write(b"done\n")
    return SERVED


def serve_and_exit() -> None:
    status = 1
    try:
        status = serve()
    except Exception:  # noqa: BLE001
        traceback.print_exc()
    finally:
        os._exit(status)


def main() -> None:
    # Keeps this module alive once a hook has taken its name.
    sys.modules["millrace_worker"] = sys.modules["__main__"]
    while True:
        fork = os.fork()
        if fork == 0:
            serve_and_exit()
        status = os.waitpid(fork, 0)[1]
        if os.WIFSIGNALED(status):
            sys.exit(128 + os.WTERMSIG(status))
        if os.WEXITSTATUS(status) != SERVED:
            sys.exit(os.WEXITSTATUS(status))


if __name__ == "__main__":
    main()
