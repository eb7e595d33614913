#!/usr/bin/env bash
# Exits 0 for PASS, 1 for FAIL and 2 for ERROR.
here=$(cd "$(dirname "$0")" && pwd)
source "$here/lib/oracle.sh" || { echo "ERROR: lib/oracle.sh is missing"; exit 2; }
run_oracle "${BENCH_WORKDIR:-}" "$here/check.py"
