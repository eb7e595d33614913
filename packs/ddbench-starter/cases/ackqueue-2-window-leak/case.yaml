name: ackqueue-2-window-leak
project: ackqueue
repo: systems/ackqueue
submodules: false
build:
  command: "python3 -m compileall -q -f ackqueue"
  binary: ""
docker:
  caps: []
  num_cpus: 1
