"""Usage: install_dependencies.py PROJECT SITE

Installs what a project declares into SITE, but never the project itself, which would give hidden originals away.
Old pins often no longer build, so a requirement that fails is tried without its version, and then left out.
"""

import configparser
import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from unittest import mock


def lines_of(text):
    lines = (re.sub(r"(^|\s)#.*|\s--hash.*", "", line).strip() for line in text.replace("\\\n", " ").splitlines())
    return [line for line in lines if line]


def from_requirements(path):
    found = []
    for line in lines_of(path.read_text("utf-8-sig", "replace")) if path.is_file() else []:
        if included := re.match(r"(?:-r|--requirement)[\s=]*(.+)", line):
            found += from_requirements(path.parent / included[1])
        elif not re.match(r"-|\.($|\[)", line):
            found.append(line)
    return found


def from_pyproject(path):
    data = tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    poetry = data.get("tool", {}).get("poetry", {}).get("dependencies", {})
    required = [name for name, how in poetry.items() if not (isinstance(how, dict) and how.get("optional"))]
    return data.get("project", {}).get("dependencies", []) + [name for name in required if name != "python"]


def from_setup_cfg(path):
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read(path, "utf-8-sig")
    return lines_of(parser.get("options", "install_requires", fallback=""))


def from_setup_py(path):
    """Runs a copy of setup.py with a stand-in for setuptools, since its list is often computed."""
    if not path.is_file():
        return []
    tools = mock.MagicMock(__version__="68.0.0")
    commands = ["test", "install", "develop", "sdist", "build_py", "build_ext", "egg_info"]
    names = ["setuptools", "setuptools.command", "setuptools.dist", "setuptools.extension", "distutils", "distutils.core"]
    names += [f"setuptools.command.{command}" for command in commands]
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(path.parent, Path(scratch, "project"), symlinks=True)
        os.chdir(copy)
        try:
            with mock.patch.dict(sys.modules, dict.fromkeys(names, tools)):
                with mock.patch.multiple(sys, argv=["setup.py", "egg_info"], path=[str(copy), *sys.path]):
                    runpy.run_path("setup.py", run_name="__main__")
        finally:
            os.chdir(path.parent)
    declared = tools.setup.call_args.kwargs.get("install_requires") or []
    return lines_of(declared if isinstance(declared, str) else "\n".join(declared))


READERS = {
    "requirements.txt": from_requirements,
    "pyproject.toml": from_pyproject,
    "setup.cfg": from_setup_cfg,
    "setup.py": from_setup_py,
}


def declared_in(project):
    found = []
    for name, read in READERS.items():
        try:
            found += read(project / name)
        except (Exception, SystemExit) as error:
            print(f"{name} could not be read: {error!r}")
    return list(dict.fromkeys(found))


def install(requirements, site):
    options = ["--quiet", "--no-cache-dir", "--disable-pip-version-check", "--retries", "2", "--upgrade"]
    return subprocess.run([sys.executable, "-m", "pip", "install", *options, "--target", site, *requirements]).returncode == 0


def install_one(requirement, site):
    unpinned = re.sub(r"\s*\(?[<>=!~][^;]*", "", requirement, count=1)
    return install([requirement], site) or (unpinned != requirement and install([unpinned], site))


def remove_own_copy(project, site):
    for source in [*project.glob("*/__init__.py"), *project.glob("src/*/__init__.py")]:
        shutil.rmtree(site / source.parent.name, ignore_errors=True)
    for source in project.glob("*.py"):
        (site / source.name).unlink(missing_ok=True)
        for compiled in site.glob(f"__pycache__/{source.stem}.*"):
            compiled.unlink()


def main(project, site):
    os.chdir(project)
    declared = declared_in(project)
    if declared and not install(declared, site):
        failed = [requirement for requirement in declared if not install_one(requirement, site)]
        if failed == declared:
            sys.exit(f"None of its dependencies could be installed: {', '.join(failed)}")
        print("Left out:", ", ".join(failed) or "nothing")
    has_tests = any(project.rglob("test*.py")) or any(project.rglob("*_test.py"))
    if has_tests and not (site / "pytest").exists() and not importlib.util.find_spec("pytest"):
        install(["pytest"], site)
    remove_own_copy(project, site)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
