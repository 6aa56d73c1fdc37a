"""The attributes that pack and pack_library share, and their checks."""

load(":layout.bzl", "project_path")
load(":providers.bzl", "PackLibraryInfo")

TARGETS = ["current", "studio-0.3"]

SOURCE_ATTRS = {
    "base": attr.string(
        doc = "The start of every URL in the index. By default URLs are relative to the index. A library needs it only if its plugins write URLs.",
    ),
    "config": attr.label_list(
        doc = "The project's `packcook.json`, for `externalGuids`, `base` and the limits of scripts, and its `package.json`, for aliases.",
        allow_files = [".json"],
    ),
    "data": attr.label_list(
        doc = "Other files that declarations read: a source, buffer or image outside its sidecar's folder, the artifact of a Pack, or the npm packages of a script.",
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
    "project": attr.string(
        doc = "The folder, from the repository root, that each row's `sourcePath` is relative to. The default is the root.",
    ),
    "reads": attr.string_list_dict(
        doc = "For a script or an instance among `srcs`, the declarations whose assets it reads: those of `srcs` by name, and those of `deps` as `//package:file`. " +
              "A script that names none of `deps` may read them all.",
    ),
    "srcs": attr.label_list(
        doc = "The declarations and their source files, which may be generated. A glob of the whole folder will do.",
        allow_files = True,
    ),
}

def _by_path(ctx, attribute):
    files = {}
    for file in getattr(ctx.files, attribute):
        path = project_path(file, ctx.attr.project)
        if file.is_directory:
            fail("{} is a directory, whose files Starlark cannot list; give the files themselves".format(path), attr = attribute)
        if files.setdefault(path, file) != file:
            fail("both {} and {} would be {} in the project; rename one".format(files[path].path, file.path, path), attr = attribute)
    return files

def _check(ctx):
    if ctx.attr.project and [part for part in ctx.attr.project.split("/") if part in ("", ".", "..")]:
        fail("give a folder relative to the repository root, such as \"games/orbit\", or leave it out for the root", attr = "project")
    if [char for char in "?#\\ \t\r\n".elems() if char in ctx.attr.base]:
        fail("give the start of a URL, with no query, fragment, backslash or white space", attr = "base")
    if ctx.attr.js == "node" and not ctx.attr.node:
        fail("js = \"node\" needs the Node.js program as a label", attr = "node")
    if not ctx.attr.node and [file for file in ctx.files.plugins if file.extension in ("mjs", "js", "cjs", "ts", "mts")]:
        fail("a JavaScript plugin needs the Node.js program as a label", attr = "node")
    packages = [file for file in ctx.files.config if file.basename == "package.json"]
    if len(packages) > 1 or len(ctx.files.config) - len(packages) > 1:
        fail("give at most one packcook.json and one package.json", attr = "config")
    for src in ctx.attr.srcs:
        if PackLibraryInfo in src:
            fail("{} is a library; move it to deps".format(src.label), attr = "srcs")

def describe_sources(ctx):
    """Returns the PackLibraryInfo of a rule that has SOURCE_ATTRS, or fails if they are misused."""
    _check(ctx)
    return PackLibraryInfo(
        base = ctx.attr.base,
        config = ctx.files.config,
        data = _by_path(ctx, "data"),
        js = ctx.attr.js,
        node = ctx.files.node,
        plugin_data = _by_path(ctx, "plugin_data"),
        plugins = _by_path(ctx, "plugins"),
        project = ctx.attr.project,
        reads = ctx.attr.reads,
        srcs = _by_path(ctx, "srcs"),
    )

def settings_files(sources):
    """Returns a list of the packcook.json of a PackLibraryInfo, if it has one."""
    return [file for file in sources.config if file.basename != "package.json"]
