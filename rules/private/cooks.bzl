"""Registers one cook for each declaration, with exactly the inputs that it needs.

Starlark cannot read a file, and these rules know no importer. So an inventory, which runs packcook, asks each
declaration's producer what it needs, and copies that out of the target's files into one closure file. A cook gets that
file, and otherwise only what names alone tell: its declaration, and the source that a sidecar is named after.

The inventory also applies the rules of packcook.json, so a cook's key has only the import settings of its own source.
"""

load(":actions.bzl", "cook", "excerpt_settings", "inventory", "pool")
load(
    ":layout.bzl",
    "SIDECAR",
    "file_label",
    "is_among_tests",
    "is_declaration",
    "is_script",
    "is_sidecar",
    "output_name",
)
load(":reads.bzl", "READS_NOTHING", "resolve_reads")

# Any sidecar may need any file, so each inventory of sidecars has all the files as its inputs. A fixed number of
# inventories keeps that cost linear in the project. An edit repeats the copying of only one of them, and a new file
# runs them all, so there are several but not many.
_SIDECAR_INVENTORIES = 4

def _declare_closures(ctx, name, cooks):
    """Returns a new closure File for each of some cooks, by the path of its declaration."""
    folder = name + ".closures/"
    return {cooked.path: ctx.actions.declare_file(folder + output_name(cooked.path)) for cooked in cooks}

def _by_closure(cooks, closures):
    return {closures[cooked.path]: cooked for cooked in cooks}

def _stem(path):
    """Returns a path up to the first dot of its file name."""
    folder, slash, name = path.rpartition("/")
    return folder + slash + name.partition(".")[0]

def _group_by_stem(files):
    groups = {}
    for path, file in files.items():
        groups.setdefault(_stem(path), {})[path] = file
    return groups

def _take_inventory_of_sidecars(ctx, name, sources, cooks):
    """Deals some sidecars out to inventories, and returns their closure Files by path."""
    candidates = pool(sources.data | sources.srcs)
    closures = _declare_closures(ctx, name, cooks)
    for number in range(min(_SIDECAR_INVENTORIES, len(cooks))):
        share = _by_closure(cooks[number::_SIDECAR_INVENTORIES], closures)
        unused = ctx.actions.declare_file("{}.closures/{}.unused".format(name, number))
        inventory(ctx, sources, share, candidates, sources.settings, profile = sources.profile, unused = unused)
    return closures

def _cook_sidecars(ctx, name, sources, cooks, excerpts):
    if not cooks:
        return
    closures = _take_inventory_of_sidecars(ctx, name, sources, cooks)

    # An inventory cannot ask a plugin's importer, so its cook gets the files that it is likely to read.
    has_plugins = bool(sources.plugins)
    by_stem = _group_by_stem(sources.srcs) if has_plugins else {}
    data = {path: file for path, file in sources.data.items() if file != sources.settings}
    for cooked in cooks:
        namesake = cooked.path[:-len(SIDECAR)]
        files = {path: sources.srcs[path] for path in (cooked.path, namesake) if path in sources.srcs}
        if has_plugins:
            files |= by_stem[_stem(cooked.path)] | data
        cook(ctx, sources, cooked, files, closures[cooked.path], READS_NOTHING, excerpts, runs_javascript = has_plugins)

def _take_inventory_of_packs(ctx, name, sources, cooks, excerpts, runs_javascript):
    """Gives all JSON Packs and scripts one inventory, since an instance must find its parent among them.

    Sidecars and their sources are left out of its inputs, so that editing art does not run it again.
    """
    loose = {
        path: file
        for path, file in sources.srcs.items()
        if not is_sidecar(path) and path + SIDECAR not in sources.srcs
    }
    shaders = {}
    if sources.plugins:
        shaders = {path: file for path, file in (sources.srcs | sources.data).items() if path.lower().endswith(".wgsl")}
    closures = _declare_closures(ctx, name, cooks)
    candidates = pool(sources.data | loose | shaders)
    inventory(
        ctx,
        sources,
        _by_closure(cooks, closures),
        candidates,
        excerpts.for_scripts if runs_javascript else excerpts.for_cooks,
        shaders = shaders.keys(),
        runs_scripts = runs_javascript,
    )
    return closures

def _cook_packs(ctx, name, sources, cooks, reads, excerpts, finished):
    runs_javascript = bool(sources.plugins) or any([is_script(cooked.path) for cooked in cooks])

    # A JSON Pack needs other files only if it is an instance, names a shader, or has an artifact among `data`.
    closures = {}
    if cooks and (runs_javascript or sources.data):
        closures = _take_inventory_of_packs(ctx, name, sources, cooks, excerpts, runs_javascript)
    for cooked in cooks:
        if cooked.path in finished:
            continue
        files = {cooked.path: sources.srcs[cooked.path]}
        allowed = reads.get(cooked.path, READS_NOTHING)
        cook(ctx, sources, cooked, files, closures.get(cooked.path), allowed, excerpts, runs_javascript)

def _declare_outputs(ctx, name, path, file):
    """Returns the struct that PackCooksInfo has for one declaration."""
    output = output_name(path)
    return struct(
        is_among_tests = is_among_tests(file),
        label = file_label(file),
        manifest = ctx.actions.declare_file("{}.manifests/{}".format(name, output)),
        path = path,
        tree = ctx.actions.declare_directory("{}.cooked/{}".format(name, output)),
    )

def declare_cooks(ctx, name, sources, inherited, finished = {}):
    """Registers the cooks of a pack or a library.

    Args:
      ctx: The context of a rule or an aspect.
      name: What the names of the outputs start with.
      sources: The PackLibraryInfo to cook.
      inherited: A list of the cooks of its deps.
      finished: The `invariant` cooks of the same sources under another profile, which need not run again.

    Returns:
      A struct with a list of the `cooks`, and a dict by path of those that are `invariant` under any profile.
    """
    cooks = [
        finished.get(path) or _declare_outputs(ctx, name, path, sources.srcs[path])
        for path in sorted(sources.srcs)
        if is_declaration(sources.srcs[path])
    ]
    sidecars = [cooked for cooked in cooks if is_sidecar(cooked.path)]
    packs = [cooked for cooked in cooks if not is_sidecar(cooked.path)]
    reads = resolve_reads(sources, cooks, inherited)
    excerpts = excerpt_settings(ctx, name, sources)
    _cook_sidecars(ctx, name, sources, sidecars, excerpts)
    _cook_packs(ctx, name, sources, packs, reads, excerpts, finished)

    # A profile changes only what is imported, and whatever reads that.
    invariant = {cooked.path: cooked for cooked in packs if not reads.get(cooked.path, READS_NOTHING).outputs}
    return struct(cooks = cooks, invariant = invariant)
