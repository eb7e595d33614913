"""Runs trials with an installed mini-SWE-agent the way its batch runner does: threads, Docker, a saved trajectory.

Reads a JSON job on stdin. Prints the seconds that the trials took, without Python's start-up, and how many passed.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml
from minisweagent.agents.default import DefaultAgent
from minisweagent.config import builtin_config_dir
from minisweagent.environments.docker import DockerEnvironment
from minisweagent.models.litellm_model import LitellmModel

TREE = "/workspace/src"

job = json.load(sys.stdin)
stock = yaml.safe_load((builtin_config_dir / "mini.yaml").read_text())


def passes(number: int) -> bool:
    model = LitellmModel(
        model_name="openai/scripted",
        model_kwargs={"api_base": job["baseUrl"], "api_key": "none"},
        observation_template=stock["model"]["observation_template"],
        cost_tracking="ignore_errors",
    )
    sandbox = DockerEnvironment(image=job["image"], cwd=TREE, interpreter=["bash", "-c"], run_args=["--rm", "--network=none"])
    try:
        DefaultAgent(
            model,
            sandbox,
            system_template=stock["agent"]["system_template"],
            instance_template=stock["agent"]["instance_template"],
            output_path=Path(job["folder"], f"{number}.traj.json"),
        ).run("Fix the bug.")
        patch = sandbox.execute({"command": "git diff"})["output"]
    finally:
        subprocess.run(["docker", "rm", "--force", sandbox.container_id], capture_output=True)
        sandbox.container_id = None
    oracle = ["docker", "run", "--rm", "-i", "--network=none", "-w", TREE, "-e", f"BENCH_WORKDIR={TREE}", job["image"]]
    script = f"git apply || exit 1\n{job['oracle']}"
    return subprocess.run([*oracle, "bash", "-c", script], input=patch.encode(), capture_output=True).returncode == 0


started = time.perf_counter()
with ThreadPoolExecutor(job["atOnce"]) as pool:
    passed = sum(pool.map(passes, range(job["trials"])))
print(json.dumps({"seconds": time.perf_counter() - started, "passed": passed}))
