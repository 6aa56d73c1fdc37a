"""The attributes that pack and pack_library share, and their checks."""

load(":layout.bzl", "project_path", "repository_path")
load(":providers.bzl", "PackLibraryInfo")

# The empty target follows packcook.json.
TARGETS = ["", "current", "studio-0.3"]

_JAVASCRIPT = ("mjs", "js", "cjs", "ts", "mts")

SOURCE_ATTRS = {
    "base": attr.string(
        doc = "The start of every URL in the index. By default URLs are relative to the index. " +
              "A library needs it only if its plugins write URLs.",
    ),
    "config": attr.label_list(
        doc = "The project's `packcook.json`, for its `target`, `rules`, `profiles` and other settings; " +
              "its `package.json`, for aliases; and any `tsconfig*.json`, for the `paths` of scripts. " +
              "The `packcook.json` of a target holds for its `deps` too.",
        allow_files = [".json"],
    ),
    "data": attr.label_list(
        doc = "Other files that declarations read: a source, buffer or image that is not among `srcs`, " +
              "the artifact of a Pack, or the npm packages of a script.",
        allow_files = True,
    ),
    "js": attr.string(
        doc = "What runs scripts: `quickjs`, which is embedded, or `node`.",
        default = "quickjs",
        values = ["quickjs", "node"],
    ),
    "node": attr.label(
        doc = "The Node.js program, for JavaScript plugins and for `js = \"node\"`.",
        allow_single_file = True,
        cfg = "exec",
    ),
    "plugin_data": attr.label_list(
        doc = "The other files of the plugins: their modules and npm packages.",
        allow_files = True,
    ),
    "plugins": attr.label_list(
        doc = "Modules that export `importers` and `cookers`, or programs that speak their protocol.",
        allow_files = True,
    ),
    "profile": attr.string(
        doc = "`web`, `mobile` or a profile of `packcook.json`. It holds for `deps` too. " +
              "The default is the one that the file names, if any.",
    ),
    "project": attr.string(
        doc = "The folder, from the repository root, that each row's `sourcePath` is relative to. " +
              "The default is the root.",
    ),
    "reads": attr.string_list_dict(
        doc = "For a script or an instance among `srcs`, the declarations whose assets it reads: " +
              "those of `srcs` by name, and those of `deps` as `//package:file`. " +
              "A script that names none of `deps` may read them all. " +
              "Also the files of `srcs` or `data` that it reads with `node:fs`. " +
              "End a name with `?` if that file may be missing.",
    ),
    "srcs": attr.label_list(
        doc = "The declarations and their source files, which may be generated. A glob of the whole folder will do.",
        allow_files = True,
    ),
}

def _by_path(ctx, attribute, files):
    """Returns a dict of some Files of an attribute, by path in the project."""
    found = {}
    for file in files:
        path = project_path(repository_path(file), ctx.attr.project)
        if file.is_directory:
            message = "{} is a directory, whose files Starlark cannot list; give the files themselves"
            fail(message.format(path), attr = attribute)
        first = found.setdefault(path, file)
        if first != file:
            message = "both {} and {} would be {} in the project; rename one"
            fail(message.format(first.path, file.path, path), attr = attribute)
    return found

def _is_tsconfig(file):
    return file.basename.startswith("tsconfig")

def _is_package_file(file):
    return file.basename == "package.json"

def _check_locations(ctx):
    parts = ctx.attr.project.split("/") if ctx.attr.project else []
    if any([part in ("", ".", "..") for part in parts]):
        message = "give a folder relative to the repository root, such as \"games/orbit\", or leave it out for the root"
        fail(message, attr = "project")
    if any([char in ctx.attr.base for char in "?#\\ \t\r\n".elems()]):
        fail("give the start of a URL, with no query, fragment, backslash or white space", attr = "base")

def _check_node(ctx):
    if ctx.attr.node:
        return
    if ctx.attr.js == "node":
        fail("js = \"node\" needs the Node.js program as a label", attr = "node")
    if any([file.extension in _JAVASCRIPT for file in ctx.files.plugins]):
        fail("a JavaScript plugin needs the Node.js program as a label", attr = "node")

def _check_config(files):
    package_files = [file for file in files if _is_package_file(file)]
    if len(package_files) > 1 or len(files) - len(package_files) > 1:
        fail("give at most one packcook.json and one package.json", attr = "config")

def _check_srcs(ctx):
    for src in ctx.attr.srcs:
        if PackLibraryInfo in src:
            fail("{} is a library; move it to deps".format(src.label), attr = "srcs")

def _first(files):
    return files[0] if files else None

def describe_sources(ctx, target = ""):
    """Checks the attributes of a rule that has SOURCE_ATTRS, and fails if they are misused.

    Args:
      ctx: The rule's context.
      target: Its attribute of that name, if it has one.

    Returns:
      Its PackLibraryInfo.
    """

    # A script finds a tsconfig.json as it finds any other file, so those join `data`.
    tsconfigs = [file for file in ctx.files.config if _is_tsconfig(file)]
    config = [file for file in ctx.files.config if not _is_tsconfig(file)]
    _check_locations(ctx)
    _check_node(ctx)
    _check_config(config)
    _check_srcs(ctx)
    return PackLibraryInfo(
        base = ctx.attr.base,
        data = _by_path(ctx, "data", ctx.files.data + tsconfigs),
        js = ctx.attr.js,
        label = ctx.label,
        node = ctx.files.node,
        package_file = _first([file for file in config if _is_package_file(file)]),
        plugin_data = _by_path(ctx, "plugin_data", ctx.files.plugin_data),
        plugins = _by_path(ctx, "plugins", ctx.files.plugins),
        profile = ctx.attr.profile,
        project = ctx.attr.project,
        reads = ctx.attr.reads,
        settings = _first([file for file in config if not _is_package_file(file)]),
        srcs = _by_path(ctx, "srcs", ctx.files.srcs),
        target = target,
    )

def amend(sources, **fields):
    """Returns a copy of a PackLibraryInfo with other values in some fields."""

    # Before Bazel 8, every provider also has two methods.
    present = {name: getattr(sources, name) for name in dir(sources) if name not in ("to_json", "to_proto")}
    return PackLibraryInfo(**(present | fields))
