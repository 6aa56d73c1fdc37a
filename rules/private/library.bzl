"""The pack_library rule, and the aspect that cooks one."""

load(":cooks.bzl", "declare_cooks")
load(":providers.bzl", "PackLibraryInfo")
load(":sources.bzl", "SOURCE_ATTRS", "TARGETS", "describe_sources")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _pack_library_impl(ctx):
    return [describe_sources(ctx)]

pack_library = rule(
    implementation = _pack_library_impl,
    doc = """Names assets that `pack` targets of any package or repository can ship.

It has no output of its own. It is cooked once for each engine target that some `pack` asks for.""",
    attrs = SOURCE_ATTRS | {
        "deps": attr.label_list(
            doc = "Other libraries. They ship wherever this one does, and its scripts may read their assets.",
            providers = [PackLibraryInfo],
        ),
    },
    provides = [PackLibraryInfo],
)

def _cook_library_impl(library, ctx):
    name = "{}.{}".format(ctx.label.name, ctx.attr.target)
    return [declare_cooks(ctx, name, library[PackLibraryInfo], ctx.rule.attr.deps).info]

# Bazel applies an aspect once for each value of its parameter.
# Unlike a transition, that leaves generated sources shared.
cook_library = aspect(
    implementation = _cook_library_impl,
    attr_aspects = ["deps"],
    attrs = {"target": attr.string(values = TARGETS)},
    required_providers = [PackLibraryInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
