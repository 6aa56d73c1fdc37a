"""The pack rule."""

load(":actions.bzl", "finalize")
load(":cooks.bzl", "declare_cooks")
load(":layout.bzl", "folder_name")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

PackInfo = provider(
    doc = "What a pack target cooked, for the targets that have it in `deps`.",
    fields = {"cooks": "A depset of structs: a declaration's `path`, its `tree` of shipped files and its `manifest`.", "settings": "Its `target` and `project`."},
)

def _link(ctx, cooked):
    """Brings the shipped files of a dependency under this target's index."""
    tree = ctx.actions.declare_directory("{}/assets/{}".format(ctx.label.name, folder_name(cooked.path)))
    ctx.actions.symlink(output = tree, target_file = cooked.tree)
    return tree

def _pack_impl(ctx):
    if ctx.attr.project and [part for part in ctx.attr.project.split("/") if part in ("", ".", "..")]:
        fail("give a folder relative to the repository root, such as \"games/orbit\", or leave it out for the root", attr = "project")
    if ctx.attr.js == "node" and not ctx.attr.node:
        fail("js = \"node\" needs the Node.js program as a label", attr = "node")
    for dep in ctx.attr.deps:
        if dep[PackInfo].settings != (ctx.attr.target, ctx.attr.project):
            fail("{} must have the same target and project as this rule".format(dep.label), attr = "deps")
    inherited = depset(transitive = [dep[PackInfo].cooks for dep in ctx.attr.deps])
    others = inherited.to_list()
    cooks = declare_cooks(ctx, others)

    index = ctx.actions.declare_file(ctx.label.name + "/pack-index.json")
    builtins = ctx.actions.declare_directory(ctx.label.name + "/assets/engine-builtins")
    warnings = ctx.actions.declare_file(ctx.label.name + ".warnings.txt")
    finalize(ctx, [cooked.manifest for cooked in cooks + others], index, builtins, warnings)

    files = depset([index, builtins] + [cooked.tree for cooked in cooks] + [_link(ctx, cooked) for cooked in others])
    return [
        DefaultInfo(files = files, runfiles = ctx.runfiles(transitive_files = files)),
        PackInfo(cooks = depset(cooks, transitive = [inherited]), settings = (ctx.attr.target, ctx.attr.project)),
    ]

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
            doc = "Other files that declarations read: a source, buffer or image outside its sidecar's folder, the artifact of a Pack, or the npm packages of a script.",
            allow_files = True,
        ),
        "deps": attr.label_list(
            doc = "Other pack targets. Their assets join this one's index, and its scripts may read them.",
            providers = [PackInfo],
        ),
        "js": attr.string(
            doc = "What runs scripts: the embedded executor, or `node`.",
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
            doc = "For each script among `srcs`, the declarations among `srcs` whose assets it reads.",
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
