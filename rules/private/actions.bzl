"""The steps of a build, as actions. internal/driver/worker reads their arguments.

In every function, `ctx` is that of a rule or an aspect, and `sources` is the PackLibraryInfo that is being built.
A "path" is a file's place in the project, which is the same as under the packcook command.
"""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_WORKER = {
    "requires-worker-protocol": "proto",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-path-mapping": "1",
    "supports-workers": "1",
    # All the steps share one worker process, and so one memory budget.
    "worker-key-mnemonic": "Pack",
}

def _args(ctx, sources, step):
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    args.add(step)
    args.add(sources.target, format = "--target=%s")
    return args

def _add_config(args, *files):
    """Names those of some files of settings that are not None, and returns a list of them."""
    given = [file for file in files if file]
    args.add_all(given, format_each = "--config=%s")
    return given

def _add_sources(args, paths, files):
    """Names source files. The two lists or depsets are in the same order."""
    args.add_all(paths, format_each = "--path=%s")
    args.add_all(files, format_each = "--file=%s")

def _add_executor(args, sources):
    """Says how JavaScript runs, and returns the inputs that this adds."""
    args.add("--js", sources.js)
    args.add_all(sources.node, format_each = "--node=%s")
    return sources.node

def _add_plugins(args, sources):
    """Names the plugins, and returns the Files of their code by path."""
    code = sources.plugins | sources.plugin_data
    args.add(sources.base, format = "--base=%s")  # A plugin's importer may write URLs.
    args.add_all(sources.plugins.keys(), format_each = "--plugin=%s")
    args.add_all(code.values(), format_each = "--plugin-file=%s")
    return code

def _add_reads(args, reads):
    """Names what a cook may read of other cooks, and returns a list of depsets of those inputs."""
    args.add_all(reads.absent, format_each = "--absent=%s")
    inputs = []
    for outputs in reads.outputs:
        args.add_all(outputs.manifests, format_each = "--read-manifest=%s")
        args.add_all(outputs.trees, format_each = "--read-tree=%s", expand_directories = False)
        inputs += [outputs.manifests, outputs.trees]
    return inputs

def _run(ctx, args, **kwargs):
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].packcook,
        arguments = ["action", args],
        execution_requirements = _WORKER,
        toolchain = TOOLCHAIN_TYPE,
        **kwargs
    )

def pool(files):
    """Returns Files, given by path in the project, in a form that many inventories can share."""
    return struct(paths = depset(files.keys()), files = depset(files.values()))

def excerpt_settings(ctx, name, sources):
    """Copies what cooks depend on out of packcook.json, so that its other edits change none of their keys.

    Args:
      ctx: See above.
      name: What the names of the outputs start with.
      sources: See above.

    Returns:
      A struct with a File `for_scripts`, for the cooks that may run JavaScript, and one `for_cooks`, for the rest.
      Both are None if there is no packcook.json.
    """
    if not sources.settings:
        return struct(for_cooks = None, for_scripts = None)
    for_cooks = ctx.actions.declare_file(name + ".settings/cooks.json")
    for_scripts = ctx.actions.declare_file(name + ".settings/scripts.json")
    args = _args(ctx, sources, "settings")
    args.add("--cook-settings", for_cooks)
    args.add("--script-settings", for_scripts)
    _run(
        ctx,
        args,
        inputs = _add_config(args, sources.settings),
        outputs = [for_cooks, for_scripts],
        mnemonic = "PackSettings",
        progress_message = "Reading the settings of %{label}",
    )
    return struct(for_cooks = for_cooks, for_scripts = for_scripts)

def inventory(
        ctx,
        sources,
        cooks,
        candidates,
        settings,
        profile = "",
        shaders = [],
        runs_scripts = False,
        unused = None):
    """Copies the files that each of some declarations needs out of a wider set, with its import settings.

    Args:
      ctx: See above.
      sources: See above.
      cooks: Their structs in PackCooksInfo, by the closure File to write.
      candidates: The pool of the files that they may need.
      settings: packcook.json or an excerpt of it, or None.
      profile: The profile, if any of them is a sidecar.
      shaders: The paths of those that every script gets.
      runs_scripts: Whether any of them may be a script.
      unused: A File that tells Bazel which edits need not run this again, or None.
    """
    args = _args(ctx, sources, "inventory")
    _add_sources(args, candidates.paths, candidates.files)
    args.add(profile, format = "--profile=%s")
    args.add_all([cooked.path for cooked in cooks.values()], format_each = "--declaration=%s")
    args.add_all([cooked.path for cooked in cooks.values() if cooked.is_among_tests], format_each = "--among-tests=%s")
    args.add_all(cooks.keys(), format_each = "--closure=%s")
    args.add_all(shaders, format_each = "--shader=%s")
    inputs = _add_config(args, settings, sources.package_file)
    if runs_scripts:
        inputs += _add_executor(args, sources)
    outputs = cooks.keys()
    if unused:
        args.add("--unused", unused)
        outputs.append(unused)
    _run(
        ctx,
        args,
        inputs = depset(inputs, transitive = [candidates.files]),
        outputs = outputs,
        unused_inputs_list = unused,
        mnemonic = "PackInventory",
        progress_message = "Finding the files of %{label}",
    )

def cook(ctx, sources, cooked, files, closure, reads, excerpts, runs_javascript):
    """Cooks one declaration.

    Args:
      ctx: See above.
      sources: See above.
      cooked: Its struct in PackCooksInfo.
      files: The Files that it may read, by path in the project.
      closure: A File from inventory with more of them, or None.
      reads: What else it may read, from resolve_reads.
      excerpts: The result of excerpt_settings.
      runs_javascript: Whether it may run a script or a plugin.
    """
    args = _args(ctx, sources, "cook")
    args.add(cooked.path, format = "--declaration=%s")
    if cooked.is_among_tests:
        args.add(cooked.path, format = "--among-tests=%s")
    args.add(cooked.label, format = "--label=%s")
    args.add(str(sources.label), format = "--rule=%s")
    args.add(sources.project, format = "--project=%s")
    files = files | reads.files
    if sources.plugins:
        files |= _add_plugins(args, sources)
    _add_sources(args, files.keys(), files.values())
    inputs = files.values() + _add_config(args, excerpts.for_scripts if runs_javascript else excerpts.for_cooks)
    if closure:
        args.add("--closure", closure)
        inputs.append(closure)
    if runs_javascript:
        inputs += _add_executor(args, sources)
    other_cooks = _add_reads(args, reads)
    args.add_all("--out", [cooked.tree], expand_directories = False)
    args.add("--manifest", cooked.manifest)
    _run(
        ctx,
        args,
        inputs = depset(inputs, transitive = other_cooks),
        outputs = [cooked.manifest, cooked.tree],
        mnemonic = "PackCook",
        progress_message = "Cooking " + cooked.path,
    )

def finalize(ctx, sources, cooks, manifests, index, linked):
    """Checks the manifests as a whole, folds equal assets, and writes the index.

    Args:
      ctx: See above.
      sources: See above.
      cooks: The PackCooksInfo.
      manifests: The Files from cook.
      index: The File pack-index.json.
      linked: The directory for the files that no cook makes.
    """
    warnings = ctx.actions.declare_file(ctx.label.name + ".warnings.txt")
    args = _args(ctx, sources, "finalize")
    args.add("--js", "node" if cooks.uses_node else "quickjs")
    args.add_all(cooks.plugins, format_each = "--plugin=%s")
    args.add(sources.base, format = "--base=%s")
    args.add(sources.profile, format = "--profile=%s")
    config = _add_config(args, sources.settings, sources.package_file)
    args.add_all("--out", [linked], expand_directories = False)
    args.add("--index", index)
    args.add("--warnings", warnings)
    args.add_all(manifests)
    _run(
        ctx,
        args,
        inputs = manifests + config,
        outputs = [warnings, index, linked],
        mnemonic = "PackFinalize",
        progress_message = "Finalizing %{label}",
    )

def assemble(ctx, sources, index, trees):
    """Makes the shipped folder.

    Args:
      ctx: See above.
      sources: See above.
      index: The File from finalize.
      trees: The directories from cook and from finalize.

    Returns:
      The directory.
    """
    tree = ctx.actions.declare_directory(ctx.label.name)
    args = _args(ctx, sources, "assemble")
    args.add("--index", index)
    args.add_all("--out", [tree], expand_directories = False)
    args.add_all(trees, expand_directories = False)
    _run(
        ctx,
        args,
        inputs = [index] + trees,
        outputs = [tree],
        mnemonic = "PackAssemble",
        progress_message = "Assembling %{label}",
    )
    return tree

def export(ctx, sources, step, name, operands):
    """Makes one file that describes or holds a release.

    Args:
      ctx: See above.
      sources: See above.
      step: "archive" or "report", which read the shipped folder, or "receipts", which reads the manifests.
      name: The name of the file.
      operands: The Files that it reads.

    Returns:
      The File.
    """
    out = ctx.actions.declare_file(name)
    args = _args(ctx, sources, step)
    settings = _add_config(args, sources.settings)
    args.add("--out", out)
    args.add_all(operands, expand_directories = False)
    _run(
        ctx,
        args,
        inputs = settings + operands,
        outputs = [out],
        mnemonic = "Pack" + step.title(),
        progress_message = "Writing %{output}",
    )
    return out
