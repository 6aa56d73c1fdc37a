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

def _add_sources(args, declaration, sources):
    args.add(declaration, format = "--declaration=%s")
    args.add_all(sources.keys(), format_each = "--path=%s")
    args.add_all(sources.values(), format_each = "--file=%s")

def _run(ctx, args, **kwargs):
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].packcook,
        arguments = ["action", args],
        execution_requirements = _WORKER,
        toolchain = TOOLCHAIN_TYPE,
        **kwargs
    )

def inventory(ctx, declaration, sources, closure):
    """Copies the files that one declaration needs out of a wider set.

    Args:
      ctx: The rule's context.
      declaration: Its path in the project.
      sources: The Files that it may need, by path in the project.
      closure: The File to write.
    """
    args = _args(ctx, "inventory")
    _add_sources(args, declaration, sources)
    args.add_all(ctx.files.config, format_each = "--config=%s")
    args.add("--closure", closure)
    _run(
        ctx,
        args,
        inputs = sources.values() + ctx.files.config,
        outputs = [closure],
        mnemonic = "PackInventory",
        progress_message = "Finding the files of " + declaration,
    )

def cook(ctx, declaration, sources, closure, tree, manifest):
    """Cooks one declaration.

    Args:
      ctx: The rule's context.
      declaration: Its path in the project.
      sources: The Files that it may read, by path in the project.
      closure: A File from inventory with more of them, or None.
      tree: The directory for its shipped files.
      manifest: The File that tells finalize about them.
    """
    args = _args(ctx, "cook")
    _add_sources(args, declaration, sources)
    args.add(ctx.attr.project, format = "--project=%s")
    args.add(ctx.label.package, format = "--package=%s")
    if closure:
        args.add("--closure", closure)
    args.add_all("--out", [tree], expand_directories = False)
    args.add("--manifest", manifest)
    _run(
        ctx,
        args,
        inputs = sources.values() + ([closure] if closure else []),
        outputs = [manifest, tree],
        mnemonic = "PackCook",
        progress_message = "Cooking " + declaration,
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
