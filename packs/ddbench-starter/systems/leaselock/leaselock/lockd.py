"""Runs the lock server."""

from . import service, wire
from .journal import Journal
from .leases import LeaseTable


def main():
    parser = service.options(__doc__)
    parser.add_argument("--compact-every", type=int, default=1000, help="journal records")
    args = parser.parse_args()
    service.log_to_stderr()
    table = LeaseTable(Journal(args.data / "leases.jsonl"), args.compact_every)
    operations = {
        "acquire": table.acquire,
        "renew": table.renew,
        "release": table.release,
        "compact": table.compact,
    }
    wire.serve(operations, args.port, args.port_file)


if __name__ == "__main__":
    main()
