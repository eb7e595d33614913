# Sourced by each case's reproduce.sh.

# run_oracle TREE CHECK: rebuilds the tree, runs the check against it, and exits with the verdict.
run_oracle() {
  local tree=$1 check=$2 lib
  lib=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

  [[ -n $tree ]] || verdict 2 "ERROR: BENCH_WORKDIR is not set"
  cd "$tree" || verdict 2 "ERROR: BENCH_WORKDIR is not a folder"
  [[ -f REBUILD.sh ]] || verdict 2 "ERROR: REBUILD.sh is missing"
  python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    verdict 2 "ERROR: Python 3.11 or later is needed"
  ./REBUILD.sh || verdict 1 "FAIL: the tree does not build"

  # Python exits 1 when it crashes, so the check says FAIL with 10.
  PYTHONPATH=$lib python3 -B "$check"
  case $? in
    0) exit 0 ;;
    10) exit 1 ;;
    *) verdict 2 "ERROR: the check stopped without a verdict" ;;
  esac
}

verdict() {
  echo "$2"
  exit "$1"
}
