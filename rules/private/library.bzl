"""The pack_library rule, and the aspect that cooks one."""

load(":parts.bzl", "cook_with_deps")
load(":providers.bzl", "PackLibraryInfo")
load(":sources.bzl", "SOURCE_ATTRS", "TARGETS", "amend", "describe_sources")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _pack_library_impl(ctx):
    return [describe_sources(ctx)]

pack_library = rule(
    implementation = _pack_library_impl,
    doc = """Names assets that `pack` targets of any package or repository can ship.

It has no output of its own, and is cooked with the `target`, `packcook.json` and `profile` of the `pack` that ships it.
All the packs that name no other file or profile than the library does share its cooks, for each engine target.""",
    attrs = SOURCE_ATTRS | {
        "deps": attr.label_list(
            doc = "Other libraries. They ship wherever this one does, and its scripts may read their assets.",
            providers = [PackLibraryInfo],
        ),
    },
    provides = [PackLibraryInfo],
    # The toolchain chooses the execution platform, and so which `node` the rule has.
    toolchains = [TOOLCHAIN_TYPE],
)

def _cook_library_impl(library, ctx):
    name = "{}.{}".format(ctx.label.name, ctx.attr.target or "default")
    sources = amend(library[PackLibraryInfo], target = ctx.attr.target)
    return [cook_with_deps(ctx, name, sources, ctx.rule.attr.deps)]

# Bazel applies an aspect once for each value of its parameter.
# Unlike a transition, that leaves generated sources shared.
cook_library = aspect(
    implementation = _cook_library_impl,
    attr_aspects = ["deps"],
    attrs = {"target": attr.string(values = TARGETS)},
    required_providers = [PackLibraryInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
