"""Names that Starlark must compute exactly as the packcook command does."""

SCRIPT = ".pack.ts"
SIDECAR = ".meta.json"
_SUFFIXES = (".pack.json", SIDECAR, SCRIPT)

# As in internal/engine/source/scan.go.
_SKIPPED = ["node_modules", ".git", "dist", "coverage", ".forgeax", ".forgeax-harness", ".forgeax-asset-cache", "forgeax-engine-assets"]

_SAFE = {char: char.lower() for char in "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789".elems()}

def repository_path(file):
    """Returns a file's path in its own repository, whether it is a source or generated."""
    path = file.short_path
    return path.split("/", 2)[2] if path.startswith("../") else path

def project_path(file, project):
    """Returns a file's path relative to the project.

    Args:
      file: A source or generated File.
      project: The project's folder in the repository; "" for the root.

    Returns:
      The path, which has no output directory or repository name in it.
    """
    path, up = repository_path(file), ""
    folders = project.split("/") if project else []
    for depth in range(len(folders), 0, -1):
        prefix = "/".join(folders[:depth]) + "/"
        if path.startswith(prefix):
            return up + path[len(prefix):]
        up += "../"
    return up + path

def file_label(file):
    """Returns a file's label, less its repository."""
    package = file.owner.package
    return "//{}:{}".format(package, repository_path(file).removeprefix(package + "/"))

def is_declaration(file, target):
    """Reports whether the command's scan of the file's package would cook it.

    Args:
      file: A File among the srcs.
      target: The engine target.

    Returns:
      A bool.
    """
    name = file.basename
    if not name.lower().endswith(_SUFFIXES) or name.startswith(("._", ".#")):
        return False
    for folder in repository_path(file).removeprefix(file.owner.package + "/").split("/")[:-1]:
        if folder in _SKIPPED or (folder == "__tests__" and target == "current"):
            return False
    return True

def folder_name(path):
    """Names a declaration's output folder, as pack.Folder does in Go.

    Args:
      path: The declaration's path in the project.

    Returns:
      The start of its name made URL-safe, and the 64-bit FNV-1a hash of the path.
    """
    stem = path.rpartition("/")[2].partition(".")[0][:32]
    words = "".join([_SAFE.get(char, " ") for char in stem.elems()]).split(" ")

    # Bazel holds a name as UTF-8 bytes, and the hash of one byte is its value.
    digest = 0xcbf29ce484222325
    for char in path.elems():
        digest = (digest ^ hash(char)) * 0x100000001b3 & 0xffffffffffffffff
    return "-".join([word for word in words if word] + [("%x" % (digest | 1 << 64))[1:]])
