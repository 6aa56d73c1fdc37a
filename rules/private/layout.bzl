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

# What each character that is safe in a URL becomes in the name of a folder.
_SAFE = {char: char.lower() for char in "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789".elems()}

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

def is_declaration(file, target):
    """Reports whether the command's scan of the file's package would cook it.

    Args:
      file: A File among the srcs.
      target: The engine target.

    Returns:
      A bool.
    """
    name = file.basename
    if not name.lower().endswith(_SUFFIXES):
        return False
    if name.startswith(("._", ".#")):  # macOS and Emacs leave these beside a file.
        return False
    for folder in _path_in_package(file).split("/")[:-1]:
        if folder in _SKIPPED or (folder == "__tests__" and target == "current"):
            return False
    return True

def _fnv1a(text):
    """Returns the 64-bit FNV-1a hash of a text, as 16 hexadecimal digits."""
    digest = 0xcbf29ce484222325
    for char in text.elems():
        # Bazel holds a name as UTF-8 bytes, and the hash of one byte is its value.
        digest = (digest ^ hash(char)) * 0x100000001b3 & 0xffffffffffffffff

    # Starlark cannot pad a number, so a 17th digit keeps the leading zeros.
    return ("%x" % (digest | 1 << 64))[1:]

def folder_name(path):
    """Names a declaration's output folder, as pack.Folder does in Go.

    Args:
      path: The declaration's path in the project.

    Returns:
      The start of its name made URL-safe, and a hash of the path.
    """
    stem = path.rpartition("/")[2].partition(".")[0][:32]
    words = "".join([_SAFE.get(char, " ") for char in stem.elems()]).split(" ")
    return "-".join([word for word in words if word] + [_fnv1a(path)])
