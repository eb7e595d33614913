"""Starts a new epoch, and prints the name of its primary."""

import argparse
import sys

from . import wire


def ask_majority(members, call, op, **args):
    replies = {}
    for name, address in members.items():
        try:
            replies[name] = call(address, op, **args)
        except (OSError, wire.Refused) as error:
            print(f"{op}: no answer from {name}: {error}", file=sys.stderr)
    if len(replies) <= len(members) // 2:
        raise wire.Refused("no_quorum")
    return replies


def elect(members, call=wire.call):
    epoch = 1 + max(reply["epoch"] for reply in ask_majority(members, call, "status").values())
    fenced = ask_majority(members, call, "fence", epoch=epoch)
    # The newest log in a majority holds every committed entry. Ties go to the first named.
    winner = max(fenced, key=lambda name: (fenced[name]["last_epoch"], fenced[name]["last_index"]))
    followers = {name: address for name, address in members.items() if name != winner}
    call(members[winner], "promote", epoch=epoch, followers=followers)
    return winner


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("members", nargs="+", metavar="NAME=HOST:PORT", help="all nodes, up or not")
    members = dict(member.split("=", 1) for member in parser.parse_args().members)
    try:
        print(elect(members))
    except (OSError, wire.Refused) as error:
        sys.exit(f"election failed: {error}")


if __name__ == "__main__":
    main()
