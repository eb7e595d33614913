"""Runs the object store."""

from . import service, wire
from .objects import ObjectStore


def main():
    args = service.options(__doc__).parse_args()
    service.log_to_stderr()
    store = ObjectStore(args.data / "objects.json")
    operations = {"begin": store.begin, "part": store.part, "commit": store.commit, "get": store.get}
    wire.serve(operations, args.port, args.port_file)


if __name__ == "__main__":
    main()
