"""The pack rule."""

load(":actions.bzl", "assemble", "export", "finalize")
load(":library.bzl", "cook_library")
load(":parts.bzl", "cook_with_deps")
load(":providers.bzl", "PackCooksInfo", "PackInfo", "PackLibraryInfo")
load(":sources.bzl", "SOURCE_ATTRS", "TARGETS", "describe_sources")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _pack_impl(ctx):
    name = ctx.label.name
    sources = describe_sources(ctx, ctx.attr.target)
    info = cook_with_deps(ctx, name, sources, ctx.attr.deps)
    cooks = info.cooks.to_list()
    manifests = [cooked.manifest for cooked in cooks]
    trees = [cooked.tree for cooked in cooks]

    index = ctx.actions.declare_file(name + ".linked/pack-index.json")
    linked = ctx.actions.declare_directory(name + ".linked/assets")
    finalize(ctx, sources, info, manifests, index, linked)
    tree = assemble(ctx, sources, index, trees + [linked])
    files = depset([tree])

    archive = export(ctx, sources, "archive", name + ".tar.zst", [tree])
    return [
        DefaultInfo(files = depset([tree, archive]) if ctx.attr.archive else files, runfiles = ctx.runfiles([tree])),
        OutputGroupInfo(
            archive = [archive],
            ddc_entries = manifests + trees,
            index = [index],
            receipts = [export(ctx, sources, "receipts", name + ".receipts.json", manifests)],
            report = [export(ctx, sources, "report", name + ".report.html", [tree])],
        ),
        PackInfo(archive = archive, files = files, index = index, settings = sources.settings, tree = tree),
        info,
    ]

pack = rule(
    implementation = _pack_impl,
    doc = """Cooks asset declarations into `<name>/pack-index.json` and the Pack v2 files under `<name>/assets`,
with the bytes of `packcook build`.

| Output group | Files |
|---|---|
| `archive` | `<name>.tar.zst`: the index and exactly the files that it names, verified |
| `index` | `<name>.linked/pack-index.json`: the index alone, which needs no artifact |
| `report` | `<name>.report.html`: where the bytes are |
| `receipts` | `<name>.receipts.json`: the CookReceipt of every asset |
| `ddc_entries` | Each cook's manifest and files, with no check of the whole |""",
    attrs = SOURCE_ATTRS | {
        "archive": attr.bool(
            doc = "Whether the archive is a default output too.",
        ),
        "deps": attr.label_list(
            doc = "Libraries, or other `pack` targets. Their assets join the index, and scripts may read them.",
            providers = [[PackLibraryInfo], [PackCooksInfo]],
            aspects = [cook_library],
        ),
        "target": attr.string(
            doc = "The era of the engine that will load the output: `current` or `studio-0.3`. " +
                  "It holds for `deps` too. The default is that of `packcook.json`, or else `current`.",
            values = TARGETS,
        ),
    },
    provides = [PackInfo, PackCooksInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
