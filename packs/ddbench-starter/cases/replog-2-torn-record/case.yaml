name: replog-2-torn-record
project: replog
repo: systems/replog
submodules: false
build:
  command: "python3 -m compileall -q -f replog"
  binary: ""
docker:
  caps: []
  num_cpus: 1
