"""Loaded by every Python process in a sandbox. Leaves a marker file once the watched function is entered."""

import os
import sys


def watch(file, name, marker):
    def is_in_file(code):
        return os.path.realpath(code.co_filename) == file

    def on_event(frame, event, _):
        code = frame.f_code
        if event != "call" or code.co_name != name.rpartition(".")[2]:
            return
        if getattr(code, "co_qualname", name) == name and is_in_file(code):
            sys.setprofile(None)
            os.close(os.open(marker, os.O_CREAT | os.O_WRONLY))

    # Profiling is slow, so it starts only in a process that loads the function's file.
    def on_audit(event, arguments):
        if event == "exec" and hasattr(arguments[0], "co_filename") and is_in_file(arguments[0]):
            import threading

            threading.setprofile(on_event)
            sys.setprofile(on_event)

    if not os.path.exists(marker):
        sys.addaudithook(on_audit)


try:
    with open(os.path.join(os.path.dirname(__file__), "call_recorder.txt"), encoding="utf-8") as settings:
        watch(*settings.read().splitlines())
except FileNotFoundError:
    pass
