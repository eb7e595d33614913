#!/usr/bin/env bash
here=$(cd "$(dirname "$0")" && pwd)
cd "$BENCH_WORKDIR" || exit 2
./REBUILD.sh || { echo "FAIL: the tree does not build"; exit 1; }

cp "$here/refused_write_test.go" . || exit 2
output=$(go test -v -vet=off -count=1 -run '^TestRefusedWriteIsNotServed$' . 2>&1)
status=$?
echo "$output"
if [ $status = 0 ] && grep -q '^--- PASS: TestRefusedWriteIsNotServed' <<< "$output"; then
  echo "PASS: the cache serves only what the store accepted"
else
  echo "FAIL: the cache and the store disagree"
  exit 1
fi
