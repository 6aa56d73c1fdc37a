"""The three steps of a build, as actions. internal/worker reads their arguments."""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_WORKER = {
    "requires-worker-protocol": "proto",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-workers": "1",
    # All three steps share one worker process, and so one memory budget.
    "worker-key-mnemonic": "Pack",
}

def _args(ctx, step):
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    args.add(step)
    args.add("--target", ctx.attr.target)
    return args

def _add_sources(args, sources):
    args.add_all(sources.keys(), format_each = "--path=%s")
    args.add_all(sources.values(), format_each = "--file=%s")

def _add_location(ctx, args):
    args.add(ctx.attr.project, format = "--project=%s")
    args.add(ctx.label.package, format = "--package=%s")

def _add_executor(ctx, args):
    """Returns the inputs that say how JavaScript runs."""
    args.add("--js", ctx.attr.js)
    args.add_all(ctx.files.node, format_each = "--node=%s")
    return ctx.files.node

def _run(ctx, args, **kwargs):
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].packcook,
        arguments = ["action", args],
        execution_requirements = _WORKER,
        toolchain = TOOLCHAIN_TYPE,
        **kwargs
    )

def inventory(ctx, closures, sources, shaders, runs_scripts):
    """Copies the files that each of some declarations needs out of a wider set.

    Args:
      ctx: The rule's context.
      closures: The File to write for each, by its path in the project.
      sources: The Files that they may need, by path in the project.
      shaders: The paths of those that every script gets.
      runs_scripts: Whether any of them may be a script.
    """
    args = _args(ctx, "inventory")
    _add_sources(args, sources)
    args.add_all(ctx.files.config, format_each = "--config=%s")
    args.add_all(closures.keys(), format_each = "--declaration=%s")
    args.add_all(closures.values(), format_each = "--closure=%s")
    args.add_all(shaders, format_each = "--shader=%s")
    _run(
        ctx,
        args,
        inputs = sources.values() + ctx.files.config + (_add_executor(ctx, args) if runs_scripts else []),
        outputs = closures.values(),
        mnemonic = "PackInventory",
        progress_message = "Finding the files of " + (closures.keys()[0] if len(closures) == 1 else "the Packs of %{label}"),
    )

def cook(ctx, outputs, sources, closure, reads, plugins, runs_javascript):
    """Cooks one declaration.

    Args:
      ctx: The rule's context.
      outputs: Its `path` in the project, the `tree` for its shipped files, and the `manifest` that tells finalize about them.
      sources: The Files that it may read, by path in the project.
      closure: A File from inventory with more of them, or None.
      reads: The outputs of the cooks whose assets it may read.
      plugins: The paths of their `entries`, and all their `files` by path.
      runs_javascript: Whether it may run a script or a plugin.
    """
    args = _args(ctx, "cook")
    args.add(outputs.path, format = "--declaration=%s")
    sources = sources | plugins.files
    _add_sources(args, sources)
    _add_location(ctx, args)
    inputs = sources.values() + [file for other in reads for file in (other.manifest, other.tree)]
    if closure:
        args.add("--closure", closure)
        inputs.append(closure)
    if runs_javascript:
        limits = [file for file in ctx.files.config if file.basename != "package.json"]
        args.add_all(limits, format_each = "--config=%s")
        inputs += limits + _add_executor(ctx, args)
    if plugins.entries:
        args.add(ctx.attr.base, format = "--base=%s")  # an importer may write URLs
        args.add_all(plugins.entries, format_each = "--plugin=%s")
        args.add_all(plugins.files.values(), format_each = "--plugin-file=%s")
    args.add_all([other.manifest for other in reads], format_each = "--read-manifest=%s")
    args.add_all([other.tree for other in reads], format_each = "--read-tree=%s", expand_directories = False)
    args.add_all("--out", [outputs.tree], expand_directories = False)
    args.add("--manifest", outputs.manifest)
    _run(
        ctx,
        args,
        inputs = inputs,
        outputs = [outputs.manifest, outputs.tree],
        mnemonic = "PackCook",
        progress_message = "Cooking " + outputs.path,
    )

def finalize(ctx, manifests, index, builtins, warnings):
    """Checks the manifests as a whole and writes the index.

    Args:
      ctx: The rule's context.
      manifests: The Files from cook.
      index: The File pack-index.json.
      builtins: The directory for the engine's own meshes.
      warnings: A File for the warnings. It is the first output, because Bazel leaves the
        action's parameter file beside that one, and so it must lie outside the shipped folder.
    """
    args = _args(ctx, "finalize")
    _add_location(ctx, args)
    args.add("--js", ctx.attr.js)
    args.add_all([file.basename for file in ctx.files.plugins], format_each = "--plugin=%s")
    args.add(ctx.attr.base, format = "--base=%s")
    args.add_all(ctx.files.config, format_each = "--config=%s")
    args.add_all("--out", [builtins], expand_directories = False)
    args.add("--index", index)
    args.add("--warnings", warnings)
    args.add_all(manifests)
    _run(
        ctx,
        args,
        inputs = manifests + ctx.files.config,
        outputs = [warnings, index, builtins],
        mnemonic = "PackFinalize",
        progress_message = "Finalizing %{label}",
    )
