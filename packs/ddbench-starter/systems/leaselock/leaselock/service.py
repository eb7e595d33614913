"""The options and start-up that both servers share."""

import argparse
import logging
from pathlib import Path


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="folder for this server's files")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--port-file", help="receives the port once the server listens")
    return parser


def log_to_stderr():
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
