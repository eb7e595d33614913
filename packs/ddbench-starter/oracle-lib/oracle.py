"""Starts a tree's processes, talks to them, and turns the outcome into a verdict.

Nothing here imports the tree, so a patch cannot change how replies are read.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Seconds. Only a tree that hangs should ever reach it, however busy the machine is.
DEADLINE = 60
# Seconds, for leases and time-outs that must not run out during a check.
LONG = 3000
FAIL_STATUS = 10


class Fail(Exception):
    """The tree gave a wrong answer, or none."""


def expect(condition, message):
    if not condition:
        raise Fail(message)


def expect_equal(actual, expected, what):
    expect(actual == expected, f"{what}: expected {expected!r}, got {actual!r}")


def wait_for(probe, what):
    """Polls until probe gives something true, and returns that."""
    deadline = time.monotonic() + DEADLINE
    while not (result := probe()):
        expect(time.monotonic() < deadline, f"waited {DEADLINE} s for {what}")
        time.sleep(0.01)
    return result


class Reply(dict):
    def __missing__(self, key):
        raise Fail(f"no {key!r} in the reply {self}")


class Connection:
    """One TCP connection that carries a JSON object a line."""

    def __init__(self, name, port):
        self.name = name
        try:
            self.socket = socket.create_connection(("127.0.0.1", port), DEADLINE)
        except (ConnectionError, TimeoutError) as error:
            raise Fail(f"cannot connect to {name}: {error}") from None
        self.replies = self.socket.makefile("rb")

    def ask(self, op, **args):
        """Gives the reply, whether or not it is a refusal."""
        request = json.dumps({"op": op, **args})
        try:
            self.socket.sendall(request.encode() + b"\n")
            return Reply(json.loads(self.replies.readline()))
        except (OSError, TypeError, ValueError):
            raise Fail(f"{self.name} did not answer {request}") from None

    def call(self, op, **args):
        """Gives the reply, and fails on a refusal."""
        reply = self.ask(op, **args)
        expect(reply["ok"], f"{self.name} refused {op} {args}: {reply}")
        return reply

    def close(self):
        self.replies.close()
        self.socket.close()


class Server:
    """A module that takes --data and --port-file. Its port changes at each start."""

    def __init__(self, lab, name, module, options):
        self.lab = lab
        self.name = name
        self.data = lab.folder / name
        self.port_file = lab.folder / f"{name}.port"
        self.command = [module, "--data", self.data, "--port-file", self.port_file, *options]
        self.start()

    def start(self):
        self.port_file.unlink(missing_ok=True)
        self.process = self.lab.spawn(self.name, self.command)
        wait_for(lambda: self.port_file.exists() or not self.running, f"{self.name} to listen")
        expect(self.running, f"{self.name} exited at start-up with {self.process.returncode}")
        self.port = int(self.port_file.read_text())

    @property
    def running(self):
        return self.process.poll() is None

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def connect(self):
        return Connection(self.name, self.port)

    def ask(self, op, **args):
        with contextlib.closing(self.connect()) as connection:
            return connection.ask(op, **args)

    def call(self, op, **args):
        with contextlib.closing(self.connect()) as connection:
            return connection.call(op, **args)


class Lab:
    """Owns the scratch folder and every process of one check."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.processes = []

    def server(self, name, module, *options):
        return Server(self, name, module, options)

    def spawn(self, name, command, **streams):
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        with open(self.folder / f"{name}.log", "ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **streams}
            arguments = [sys.executable, "-m", *map(str, command)]
            process = subprocess.Popen(arguments, env=environment, text=True, **streams)
        self.processes.append(process)
        return process

    def run(self, name, *command, stdin=""):
        """Runs a module to its end, and gives its standard output."""
        process = self.spawn(name, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        try:
            output, _ = process.communicate(stdin, DEADLINE)
        except subprocess.TimeoutExpired:
            raise Fail(f"{name} did not finish in {DEADLINE} s") from None
        expect(process.returncode == 0, f"{name} exited with {process.returncode}")
        return output

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def print_logs(self):
        for path in sorted(self.folder.glob("*.log")):
            if lines := path.read_text(errors="replace").splitlines():
                print(f"--- end of {path.name}", *lines[-12:], sep="\n")


def step(text):
    print(f"* {text}", flush=True)


def judge(check, summary):
    """Runs check(lab) and exits. Any exception but Fail is the oracle's own fault."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(2))
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(folder)
        try:
            check(lab)
        except Fail as failure:
            lab.print_logs()
            print("FAIL:", *str(failure).split())
            sys.exit(FAIL_STATUS)
        finally:
            lab.stop()
    print(f"PASS: {summary}")
