name: leaselock-2-late-commit
project: leaselock
repo: systems/leaselock
submodules: false
build:
  command: "python3 -m compileall -q -f leaselock"
  binary: ""
docker:
  caps: []
  num_cpus: 1
