"""Names that Starlark must compute exactly as the packcook command does."""

SIDECAR = ".meta.json"
_SCRIPT = ".pack.ts"
_SUFFIXES = (".pack.json", SIDECAR, _SCRIPT)

# The folders that the scan in internal/engine/source does not enter.
_SKIPPED = [
    ".forgeax",
    ".forgeax-asset-cache",
    ".forgeax-harness",
    ".git",
    "coverage",
    "dist",
    "forgeax-engine-assets",
    "node_modules",
]

def is_sidecar(path):
    """Reports whether a path is that of a sidecar."""
    return path.lower().endswith(SIDECAR)

def is_script(path):
    """Reports whether a path is that of a script."""
    return path.lower().endswith(_SCRIPT)

def repository_path(file):
    """Returns a file's path in its own repository, whether it is a source or generated."""
    path = file.short_path  # For another repository, it starts with "../" and that repository's name.
    return path.split("/", 2)[2] if path.startswith("../") else path

def project_path(path, project):
    """Returns a file's path relative to the project.

    Args:
      path: The file's path in its repository.
      project: The project's folder in the repository; "" for the root.

    Returns:
      The path, which has no output directory or repository name in it.
    """
    up = ""
    folders = project.split("/") if project else []
    for depth in range(len(folders), 0, -1):
        prefix = "/".join(folders[:depth]) + "/"
        if path.startswith(prefix):
            return up + path[len(prefix):]
        up += "../"
    return up + path

def _path_in_package(file):
    return repository_path(file).removeprefix(file.owner.package + "/")

def file_label(file):
    """Returns a file's label, less its repository."""
    return "//{}:{}".format(file.owner.package, _path_in_package(file))

def _folders_in_package(file):
    return _path_in_package(file).split("/")[:-1]

def is_among_tests(file):
    """Reports whether a file lies in a folder that the command's scan enters only for some engine targets."""
    return "__tests__" in _folders_in_package(file)

def is_declaration(file):
    """Reports whether the command's scan of the file's package would cook it for some engine target.

    Args:
      file: A File among the srcs.

    Returns:
      A bool.
    """
    name = file.basename
    if not name.lower().endswith(_SUFFIXES):
        return False
    if name.startswith(("._", ".#")):  # macOS and Emacs leave these beside a file.
        return False
    return not any([folder in _SKIPPED for folder in _folders_in_package(file)])

def output_name(path):
    """Returns what the outputs of a declaration's actions are called, given its path in the project."""
    return "/".join(["%2E%2E" if part == ".." else part for part in path.split("/")])
