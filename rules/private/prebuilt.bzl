"""Repositories that hold a prebuilt binary, and the toolchains that name them."""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_SYSTEMS = {"darwin": "macos", "linux": "linux", "windows": "windows"}
_PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64"}

PREBUILT_ATTRS = {
    "integrity": attr.string(
        doc = "The digest of the file at `url`, as `sha256-` and Base64.",
    ),
    "path": attr.string(
        doc = "A binary on this machine: an absolute path, or one from the workspace root.",
    ),
    "platform": attr.string(
        doc = "The execution platform that it runs on, such as `linux_amd64` or `darwin_arm64`. " +
              "By default it is used on any.",
        values = [""] + [system + "_" + processor for system in _SYSTEMS for processor in _PROCESSORS],
    ),
    "url": attr.string(
        doc = "A binary, or a `.tar.gz` or `.zip` with one at its top. " +
              "It is fetched only by a build that needs it.",
    ),
}

_BINARY = """load("{defs}", "pack_toolchain")

pack_toolchain(name = "tool", packcook = "{program}", visibility = ["//visibility:public"])
"""

def _packcook_binary_impl(ctx):
    # A binary for another platform is fetched here, but runs on a remote executor.
    is_for_windows = (ctx.attr.platform or ctx.os.name).startswith("windows")
    program = "packcook.exe" if is_for_windows else "packcook"
    if bool(ctx.attr.path) == bool(ctx.attr.url):
        fail("give either path, or url and integrity", attr = "path")
    if ctx.attr.path:
        binary = ctx.workspace_root.get_child(ctx.attr.path)
        if not binary.exists:
            message = "there is no {}; build or download packcook to there, or correct the path"
            fail(message.format(binary), attr = "path")
        ctx.symlink(binary, program)
    elif not ctx.attr.integrity:
        command = "openssl dgst -sha256 -binary FILE | base64"
        fail("a download must be pinned: give sha256- and the output of `{}`".format(command), attr = "integrity")
    elif ctx.attr.url.endswith((".tar.gz", ".zip")):
        ctx.download_and_extract(ctx.attr.url, integrity = ctx.attr.integrity)
    else:
        ctx.download(ctx.attr.url, program, executable = True, integrity = ctx.attr.integrity)
    ctx.file("BUILD.bazel", _BINARY.format(defs = Label("//rules:defs.bzl"), program = program))

packcook_binary = repository_rule(implementation = _packcook_binary_impl, attrs = PREBUILT_ATTRS)

_TOOLCHAIN = """toolchain(
    name = "{order}_{name}",
    toolchain = "@{name}//:tool",
    toolchain_type = "{type}",
    exec_compatible_with = {constraints},
)
"""

def _constraints(platform):
    if not platform:
        return []
    system, _, processor = platform.partition("_")
    labels = [Label("@platforms//os:" + _SYSTEMS[system]), Label("@platforms//cpu:" + _PROCESSORS[processor])]
    return [str(label) for label in labels]

def _toolchain(name, platform):
    # Bazel tries toolchains in the order of their names, and one for any platform must come last.
    order = 1 if platform else 2
    return _TOOLCHAIN.format(order = order, name = name, type = TOOLCHAIN_TYPE, constraints = _constraints(platform))

def _packcook_toolchains_impl(ctx):
    toolchains = [_toolchain(name, platform) for name, platform in ctx.attr.platforms.items()]
    ctx.file("BUILD.bazel", "".join(toolchains))

# The toolchains have a repository of their own, so that choosing among them fetches no binary.
packcook_toolchains = repository_rule(
    implementation = _packcook_toolchains_impl,
    attrs = {"platforms": attr.string_dict()},
)
