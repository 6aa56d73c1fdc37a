"""Gives each declaration's cook the fewest inputs that its name allows."""

load(":actions.bzl", "cook", "inventory")
load(":layout.bzl", "SCRIPT", "SIDECAR", "folder_name", "is_declaration", "project_path")

_NAME_OTHER_FILES = (".gltf", ".glb")

def _by_path(ctx, attribute):
    files = {}
    for file in getattr(ctx.files, attribute):
        path = project_path(file, ctx.attr.project)
        if file.is_directory:
            fail("{} is a directory, whose files Starlark cannot list; give the files themselves".format(path), attr = attribute)
        if files.setdefault(path, file) != file:
            fail("both {} and {} would be {} in the project; rename one".format(files[path].path, file.path, path), attr = attribute)
    return files

def _plugins(ctx):
    entries = _by_path(ctx, "plugins")
    if not ctx.attr.node and [path for path in entries if path.endswith((".mjs", ".js", ".cjs", ".ts", ".mts"))]:
        fail("a JavaScript plugin needs the Node.js program as a label", attr = "node")
    return struct(entries = entries.keys(), files = entries | _by_path(ctx, "plugin_data"))

def _reads(ctx, srcs, outputs):
    """Returns, by a reader's path, the outputs of the cooks that it reads."""
    by_label = {srcs[path].owner: cooked for path, cooked in outputs.items()} if ctx.attr.reads else {}

    def find(name):
        return by_label.get(ctx.label.relative(name)) or fail("{} is not a declaration among srcs".format(name), attr = "reads")

    return {find(reader).path: [find(name) for name in names] for reader, names in ctx.attr.reads.items()}

def _closure(ctx, path):
    return ctx.actions.declare_file("{}.closures/{}".format(ctx.label.name, folder_name(path)))

def _stem(path):
    folder, slash, name = path.rpartition("/")
    return folder + slash + name.partition(".")[0]

def _cook_sidecars(ctx, outputs, srcs, data, plugins):
    by_stem = {}
    if plugins.entries:  # an importer of theirs may read more than its source
        for path, file in srcs.items():
            by_stem.setdefault(_stem(path), {})[path] = file
    for path, cooked in outputs.items():
        sources, closure = {path: srcs[path]}, None
        namesake = path[:-len(SIDECAR)]
        if namesake in srcs:
            sources[namesake] = srcs[namesake]
        if plugins.entries:
            sources |= by_stem[_stem(path)] | data
        if namesake not in srcs or namesake.lower().endswith(_NAME_OTHER_FILES):
            closure = _closure(ctx, path)
            beside = path[:path.rfind("/") + 1]
            inventory(ctx, {path: closure}, data | {other: file for other, file in srcs.items() if other.startswith(beside)}, [], runs_scripts = False)
        cook(ctx, cooked, sources, closure, [], plugins, runs_javascript = bool(plugins.entries))

def _cook_packs(ctx, outputs, srcs, data, plugins, reads, others):
    """Any JSON Pack may be an instance or name a shader, so with scripts or plugins they all share one inventory."""
    explored = bool(plugins.entries or [path for path in outputs if path.lower().endswith(SCRIPT)])
    closures, shaders = {}, {}
    if explored and outputs:
        closures = {path: _closure(ctx, path) for path in outputs}
        loose = {path: file for path, file in srcs.items() if not path.lower().endswith(SIDECAR) and path + SIDECAR not in srcs}
        if plugins.entries:
            shaders = {path: file for path, file in (srcs | data).items() if path.lower().endswith(".wgsl")}
        inventory(ctx, closures, data | loose | shaders, shaders.keys(), runs_scripts = True)
    for path, cooked in outputs.items():
        sources = {path: srcs[path]} | ({} if explored else data)
        cook(ctx, cooked, sources, closures.get(path), reads.get(path, []) + others, plugins, runs_javascript = explored)

def declare_cooks(ctx, others):
    """Registers the cooks of a pack rule.

    Args:
      ctx: The rule's context.
      others: The outputs of its dependencies' cooks.

    Returns:
      The outputs of each: its `path`, `tree` and `manifest`.
    """
    srcs, data, plugins = _by_path(ctx, "srcs"), _by_path(ctx, "data"), _plugins(ctx)
    sidecars, packs = {}, {}
    for path in sorted(srcs):
        if is_declaration(srcs[path], ctx.attr.target):
            folder = folder_name(path)
            (sidecars if path.lower().endswith(SIDECAR) else packs)[path] = struct(
                path = path,
                tree = ctx.actions.declare_directory("{}/assets/{}".format(ctx.label.name, folder)),
                manifest = ctx.actions.declare_file("{}.manifests/{}".format(ctx.label.name, folder)),
            )
    outputs = sidecars | packs
    _cook_sidecars(ctx, sidecars, srcs, data, plugins)
    _cook_packs(ctx, packs, srcs, data, plugins, _reads(ctx, srcs, outputs), others)
    return outputs.values()
