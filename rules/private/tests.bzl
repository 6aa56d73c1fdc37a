"""Tests of a release. Each is the packcook binary itself, which tools/packcook/bazel.go tells what to do."""

load("@platforms//host:constraints.bzl", "HOST_CONSTRAINTS")
load(":providers.bzl", "PackInfo")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_UNITS = [prefix + suffix for prefix in "kmgt".elems() for suffix in ("", "b", "i", "ib")] + ["", "b"]

def _size(text, attribute):
    """Returns a size as it is, or fails so that the error comes at analysis and names the attribute."""
    unit = text.lstrip("0123456789.")
    number = text.removesuffix(unit)
    if not number.strip("0.") or number.count(".") > 1 or unit.strip().lower() not in _UNITS:
        fail("\"{}\" is no size; write one such as \"200MB\" or \"512KiB\"".format(text), attr = attribute)
    return text

def _size_flags(ctx, attributes):
    """Returns the flag of each of these attributes that is set."""
    return [
        "--{}={}".format(attribute.replace("_", "-"), _size(getattr(ctx.attr, attribute), attribute))
        for attribute in attributes
        if getattr(ctx.attr, attribute)
    ]

# The attributes that are one size each. The second lot are measured against a baseline.
_SIZES = ["max_total_bytes", "max_asset_bytes", "max_sent_bytes", "max_scene_sent_bytes", "max_scene_gpu_bytes"]
_PATCH_SIZES = ["max_patch_bytes", "max_patch_sent_bytes"]

def _budgets(ctx):
    """Returns the flags for the budgets that need no baseline."""
    flags = [
        "--max-kind-bytes={}={}".format(kind, _size(size, "max_kind_bytes"))
        for kind, size in ctx.attr.max_kind_bytes.items()
    ]
    if ctx.attr.max_scene_requests < 0:
        fail("it must be a number of files, such as 100", attr = "max_scene_requests")
    if ctx.attr.max_scene_requests:
        flags.append("--max-scene-requests={}".format(ctx.attr.max_scene_requests))
    return flags + _size_flags(ctx, _SIZES)

def _runfile_name(ctx, file):
    """Returns the name by which a program finds a File, whether Bazel gives it a tree of runfiles or only a list."""
    path = file.short_path
    return path.removeprefix("../") if path.startswith("../") else ctx.workspace_name + "/" + path

def _write_settings(ctx, release, sibling):
    """Returns a release's packcook.json. There always is one, or else the gate might find that of an earlier build."""
    settings = ctx.actions.declare_file("packcook.json", sibling = sibling)
    if release.settings:
        ctx.actions.symlink(output = settings, target_file = release.settings)
    else:
        ctx.actions.write(settings, "{}")
    return settings

def _gate(ctx, toolchains, flags, baseline = None, environment = {}):
    """Returns the providers of a program that runs `packcook gate`, on the platform of some toolchains.

    The program is a link to packcook, which finds its arguments in a file. That file's folder stands for the project.
    Bazel keeps a release fresh, so the gate needs none of its sources.
    """
    release = ctx.attr.pack[PackInfo]
    packcook = toolchains[TOOLCHAIN_TYPE].packcook.executable
    program = ctx.actions.declare_file(ctx.label.name + (".exe" if packcook.extension == "exe" else ""))
    ctx.actions.symlink(output = program, target_file = packcook, is_executable = True)

    arguments = ctx.actions.declare_file(ctx.label.name + ".project/arguments")
    files = [arguments, _write_settings(ctx, release, arguments)]
    lines = ["gate", "--no-source", "--catalog", "runfile:" + _runfile_name(ctx, release.tree)] + flags
    if baseline:
        files.append(baseline)
        lines += ["--baseline", "runfile:" + _runfile_name(ctx, baseline)]
    ctx.actions.write(arguments, "\n".join(lines))
    return [
        DefaultInfo(executable = program, runfiles = ctx.runfiles(files, transitive_files = release.files)),
        RunEnvironmentInfo(environment = environment | {"PACKCOOK_BAZEL_ARGUMENTS": _runfile_name(ctx, arguments)}),
    ]

def _gate_test(ctx, flags = [], baseline = None):
    return _gate(ctx, ctx.exec_groups["test"].toolchains, flags, baseline)

# A test may run on another platform than the rule's other actions, so it takes the binary of its own.
_TEST_GROUP = {"test": exec_group(toolchains = [TOOLCHAIN_TYPE])}

_PACK = {"pack": attr.label(doc = "The release to check.", mandatory = True, providers = [PackInfo])}

_BUDGETS = {attribute: attr.string() for attribute in _SIZES} | {
    "baseline": attr.label(allow_single_file = [".json", ".zst"]),
    "max_kind_bytes": attr.string_dict(),
    "max_scene_requests": attr.int(),
}

def _verify_impl(ctx):
    return _gate_test(ctx)

pack_verify_test = rule(
    implementation = _verify_impl,
    doc = "Checks that a release is whole and loads: its index, bodies, artifacts, receipts and refs.",
    attrs = _PACK,
    exec_groups = _TEST_GROUP,
    test = True,
)

def _is_guid(text):
    lengths = [len(part) for part in text.split("-")]
    return lengths == [8, 4, 4, 4, 12] and not text.lower().strip("0123456789abcdef-")

def _gate_impl(ctx):
    flags = _budgets(ctx)
    for attribute in _PATCH_SIZES + ["allow_lost"]:
        if getattr(ctx.attr, attribute) and not ctx.attr.baseline:
            fail("it is measured against an earlier release, so give a baseline too", attr = attribute)
    flags += _size_flags(ctx, _PATCH_SIZES)
    for guid in ctx.attr.allow_lost:
        if guid != "all" and not _is_guid(guid):
            message = "\"{}\" is neither a GUID nor \"all\"; copy the GUID from the test's log"
            fail(message.format(guid), attr = "allow_lost")
        flags.append("--allow-lost=" + guid)
    return _gate_test(ctx, flags, ctx.file.baseline)

_pack_gate_test = rule(
    implementation = _gate_impl,
    attrs = _PACK | _BUDGETS | {attribute: attr.string() for attribute in _PATCH_SIZES} | {
        "allow_lost": attr.string_list(),
    },
    exec_groups = _TEST_GROUP,
    test = True,
)

def _update_impl(ctx):
    baseline = ctx.file.baseline
    if not baseline.is_source or baseline.owner.workspace_name or baseline.extension != "json":
        fail("only a .json file that is checked into this repository can be updated; name one", attr = "baseline")

    # The file is no input, so that this can make the first one.
    return _gate(ctx, ctx.toolchains, _budgets(ctx), environment = {"PACKCOOK_BAZEL_BASELINE": baseline.short_path})

_pack_baseline_update = rule(
    implementation = _update_impl,
    attrs = _PACK | _BUDGETS,
    # `bazel run` starts the program on the user's machine, wherever the cooks run.
    exec_compatible_with = HOST_CONSTRAINTS,
    executable = True,
    toolchains = [TOOLCHAIN_TYPE],
)

def pack_gate_test(
        name,
        pack,
        baseline = None,
        max_total_bytes = "",
        max_kind_bytes = {},
        max_asset_bytes = "",
        max_patch_bytes = "",
        allow_lost = [],
        max_sent_bytes = "",
        max_patch_sent_bytes = "",
        max_scene_sent_bytes = "",
        max_scene_requests = 0,
        max_scene_gpu_bytes = "",
        **kwargs):
    """Verifies a release, and holds it to budgets and to the GUIDs of a baseline. Each check is a JUnit case.

    With a baseline, `bazel run <name>.update` writes that file from the present release, if it is whole and within
    its size budgets. That also makes the first one.

    Args:
      name: The name of the test.
      pack: The release to check.
      baseline: An earlier release: a checked-in `.json` file, or an archive. No GUID of it may be removed or retyped.
      max_total_bytes: The largest size of the index and all its files, such as `"200MB"`.
      max_kind_bytes: The same for the assets of a kind, such as `{"texture": "120MB"}`.
      max_asset_bytes: The same for any one asset.
      max_patch_bytes: The same for what a player who has the baseline downloads.
      allow_lost: GUIDs of the baseline that may go, or `["all"]`.
      max_sent_bytes: The largest size of the release as it is sent, with gzip.
      max_patch_sent_bytes: The same for what a player who has the baseline downloads.
      max_scene_sent_bytes: The same for any one scene, with the index and all that the scene refers to.
      max_scene_requests: The most files that any one scene may need.
      max_scene_gpu_bytes: The most GPU memory that the textures and meshes of any one scene may take.
      **kwargs: The attributes of every test, such as `size` and `tags`.
    """
    shared = dict(
        pack = pack,
        baseline = baseline,
        max_total_bytes = max_total_bytes,
        max_kind_bytes = max_kind_bytes,
        max_asset_bytes = max_asset_bytes,
        max_sent_bytes = max_sent_bytes,
        max_scene_sent_bytes = max_scene_sent_bytes,
        max_scene_requests = max_scene_requests,
        max_scene_gpu_bytes = max_scene_gpu_bytes,
    )
    _pack_gate_test(
        name = name,
        max_patch_bytes = max_patch_bytes,
        max_patch_sent_bytes = max_patch_sent_bytes,
        allow_lost = allow_lost,
        **(shared | kwargs)
    )
    if baseline:
        _pack_baseline_update(name = name + ".update", tags = ["manual"], testonly = True, **shared)
