"""The pack rule."""

load(":actions.bzl", "export", "finalize")
load(":cooks.bzl", "declare_cooks")
load(":library.bzl", "cook_library")
load(":providers.bzl", "PackCooksInfo", "PackInfo", "PackLibraryInfo")
load(":sources.bzl", "SOURCE_ATTRS", "TARGETS", "describe_sources", "settings_files")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _link_dependencies(ctx, cooks):
    """Brings the shipped files of dependencies under this target's index.

    Two repositories may each have a declaration at the same path. The folders of such repeats are numbered, exactly as
    internal/driver/worker/finalize.go numbers them.
    """
    counts = {cooked.folder: 1 for cooked in cooks.own}
    trees = []
    for cooked in cooks.inherited:
        count = counts.get(cooked.folder, 0) + 1
        counts[cooked.folder] = count
        folder = cooked.folder if count == 1 else "{}-{}".format(cooked.folder, count)
        tree = ctx.actions.declare_directory("{}/assets/{}".format(ctx.label.name, folder))
        ctx.actions.symlink(output = tree, target_file = cooked.tree)
        trees.append(tree)
    return trees

def _check_targets(ctx):
    for dep in ctx.attr.deps:
        target = dep[PackCooksInfo].target
        if target != ctx.attr.target:
            message = "{} is cooked for {}; give both one target, or make it a pack_library"
            fail(message.format(dep.label, target), attr = "deps")

def _pack_impl(ctx):
    _check_targets(ctx)
    name = ctx.label.name
    sources = describe_sources(ctx)
    cooks = declare_cooks(ctx, name, sources, ctx.attr.deps)
    manifests = [cooked.manifest for cooked in cooks.own + cooks.inherited]
    trees = [cooked.tree for cooked in cooks.own] + _link_dependencies(ctx, cooks)

    index = ctx.actions.declare_file(name + "/pack-index.json")
    builtins = ctx.actions.declare_directory(name + "/assets/engine-builtins")
    warnings = ctx.actions.declare_file(name + ".warnings.txt")
    finalize(ctx, sources, cooks.info, manifests, index, builtins, warnings)
    files = depset([index, builtins] + trees)

    archive = export(ctx, sources, "archive", name + ".tar.zst", [index], files)
    receipts = export(ctx, sources, "receipts", name + ".receipts.json", manifests, depset(manifests))
    report = export(ctx, sources, "report", name + ".report.html", [index], files)
    settings = settings_files(sources)
    return [
        DefaultInfo(
            files = depset([archive] if ctx.attr.archive else [], transitive = [files]),
            runfiles = ctx.runfiles(transitive_files = files),
        ),
        OutputGroupInfo(archive = [archive], ddc_entries = manifests + trees, receipts = [receipts], report = [report]),
        PackInfo(archive = archive, files = files, index = index, settings = settings[0] if settings else None),
        cooks.info,
    ]

pack = rule(
    implementation = _pack_impl,
    doc = """Cooks asset declarations into `<name>/pack-index.json` and the Pack v2 files under `<name>/assets`,
with the bytes of `packcook build`.

| Output group | Files |
|---|---|
| `archive` | `<name>.tar.zst`: the index and exactly the files that it names, verified |
| `report` | `<name>.report.html`: where the bytes are |
| `receipts` | `<name>.receipts.json`: the CookReceipt of every asset |
| `ddc_entries` | Each cook's manifest and files, with no check of the whole |""",
    attrs = SOURCE_ATTRS | {
        "archive": attr.bool(
            doc = "Whether the archive is a default output too.",
        ),
        "deps": attr.label_list(
            doc = "Libraries, or `pack` targets with the same `target`. " +
                  "Their assets join the index, and scripts may read them.",
            providers = [[PackLibraryInfo], [PackCooksInfo]],
            aspects = [cook_library],
        ),
        "target": attr.string(
            doc = "The era of the engine that will load the output: `current` or `studio-0.3`.",
            default = "current",
            values = TARGETS,
        ),
    },
    provides = [PackInfo, PackCooksInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
