"""The pack rule."""

load(":actions.bzl", "cook", "finalize", "inventory")
load(":layout.bzl", "SIDECAR", "folder_name", "is_declaration", "project_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_NAME_OTHER_FILES = (".gltf", ".glb")

def _by_path(ctx, attribute):
    files = {}
    for file in getattr(ctx.files, attribute):
        path = project_path(file, ctx.attr.project)
        if file.is_directory:
            fail("{} is a directory, whose files Starlark cannot list; give the files themselves".format(path), attr = attribute)
        if files.setdefault(path, file) != file:
            fail("both {} and {} would be {} in the project; rename one".format(files[path].path, file.path, path), attr = attribute)
    return files

def _cook(ctx, path, srcs, data):
    """Gives a declaration's cook the fewest inputs that its name allows."""
    folder = folder_name(path)
    sources, closure = {path: srcs[path]}, None
    namesake = path[:-len(SIDECAR)]
    if not path.lower().endswith(SIDECAR):
        sources |= data
    elif namesake in srcs:
        sources[namesake] = srcs[namesake]

    if path.lower().endswith(SIDECAR) and (namesake not in srcs or namesake.lower().endswith(_NAME_OTHER_FILES)):
        closure = ctx.actions.declare_file("{}.closures/{}".format(ctx.label.name, folder))
        beside = path[:path.rfind("/") + 1]
        inventory(ctx, path, data | {other: file for other, file in srcs.items() if other.startswith(beside)}, closure)

    tree = ctx.actions.declare_directory("{}/assets/{}".format(ctx.label.name, folder))
    manifest = ctx.actions.declare_file("{}.manifests/{}".format(ctx.label.name, folder))
    cook(ctx, path, sources, closure, tree, manifest)
    return struct(tree = tree, manifest = manifest)

def _pack_impl(ctx):
    if ctx.attr.project and [part for part in ctx.attr.project.split("/") if part in ("", ".", "..")]:
        fail("give a folder relative to the repository root, such as \"games/orbit\", or leave it out for the root", attr = "project")
    srcs, data = _by_path(ctx, "srcs"), _by_path(ctx, "data")
    cooks = [_cook(ctx, path, srcs, data) for path in sorted(srcs) if is_declaration(srcs[path], ctx.attr.target)]

    index = ctx.actions.declare_file(ctx.label.name + "/pack-index.json")
    builtins = ctx.actions.declare_directory(ctx.label.name + "/assets/engine-builtins")
    warnings = ctx.actions.declare_file(ctx.label.name + ".warnings.txt")
    finalize(ctx, [cooked.manifest for cooked in cooks], index, builtins, warnings)

    files = depset([index, builtins] + [cooked.tree for cooked in cooks])
    return [DefaultInfo(files = files, runfiles = ctx.runfiles(transitive_files = files))]

pack = rule(
    implementation = _pack_impl,
    doc = """Cooks asset declarations into `<name>/pack-index.json` and the Pack v2 files under `<name>/assets`.

Each declaration is one `PackCook` action, and one `PackFinalize` makes the index. The bytes are
those of `packcook build`.""",
    attrs = {
        "base": attr.string(
            doc = "The start of every URL in the index. By default URLs are relative to the index.",
        ),
        "config": attr.label_list(
            doc = "The project's `packcook.json`, for `externalGuids` and `base`, and its `package.json`, for aliases.",
            allow_files = [".json"],
        ),
        "data": attr.label_list(
            doc = "Other files that declarations read: a source, buffer or image outside its sidecar's folder, or the artifact of a Pack.",
            allow_files = True,
        ),
        "project": attr.string(
            doc = "The folder, from the repository root, that each row's `sourcePath` is relative to. The default is the root.",
        ),
        "srcs": attr.label_list(
            doc = "The declarations and their source files. A glob of the whole folder will do.",
            allow_files = True,
        ),
        "target": attr.string(
            doc = "The era of the engine that will load the output.",
            default = "current",
            values = ["current", "studio-0.3"],
        ),
    },
    toolchains = [TOOLCHAIN_TYPE],
)
