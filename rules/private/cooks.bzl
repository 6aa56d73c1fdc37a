"""Registers one cook for each declaration, with exactly the inputs that it needs.

Starlark cannot read a file, and these rules know no importer. So an inventory, which runs packcook, asks each
declaration's producer what it needs, and copies that out of the target's files into one closure file. A cook gets that
file, and otherwise only what names alone tell: its declaration, and the source that a sidecar is named after.
"""

load(":actions.bzl", "cook", "inventory", "pool")
load(":layout.bzl", "SIDECAR", "file_label", "is_declaration", "is_script", "is_sidecar", "output_name")
load(":providers.bzl", "PackCooksInfo")
load(":reads.bzl", "READS_NOTHING", "resolve_reads")

# Any sidecar may need any file, so each inventory of sidecars has all the files as its inputs. A fixed number of
# inventories keeps that cost linear in the project. With more than one, an edit repeats only a part of the copying.
_SIDECAR_INVENTORIES = 8

def _declare_closures(ctx, name, cooks):
    """Returns a new closure File for each of some cooks, by the path of its declaration."""
    folder = name + ".closures/"
    return {cooked.path: ctx.actions.declare_file(folder + output_name(cooked.path)) for cooked in cooks}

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
    closures = {}
    for number in range(min(_SIDECAR_INVENTORIES, len(cooks))):
        share = _declare_closures(ctx, name, cooks[number::_SIDECAR_INVENTORIES])
        unused = ctx.actions.declare_file("{}.closures/{}.unused".format(name, number))
        inventory(ctx, sources, share, candidates, unused = unused)
        closures.update(share)
    return closures

def _cook_sidecars(ctx, name, sources, cooks):
    if not cooks:
        return
    closures = _take_inventory_of_sidecars(ctx, name, sources, cooks)

    # An inventory cannot ask a plugin's importer, so its cook gets the files that it is likely to read.
    has_plugins = bool(sources.plugins)
    by_stem = _group_by_stem(sources.srcs) if has_plugins else {}
    for cooked in cooks:
        namesake = cooked.path[:-len(SIDECAR)]
        files = {path: sources.srcs[path] for path in (cooked.path, namesake) if path in sources.srcs}
        if has_plugins:
            files |= by_stem[_stem(cooked.path)] | sources.data
        cook(ctx, sources, cooked, files, closures[cooked.path], READS_NOTHING, runs_javascript = has_plugins)

def _take_inventory_of_packs(ctx, name, sources, cooks, runs_javascript):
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
    inventory(ctx, sources, closures, candidates, shaders = shaders.keys(), runs_scripts = runs_javascript)
    return closures

def _cook_packs(ctx, name, sources, cooks, reads):
    runs_javascript = bool(sources.plugins) or any([is_script(cooked.path) for cooked in cooks])

    # A JSON Pack needs other files only if it is an instance, names a shader, or has an artifact among `data`.
    closures = {}
    if cooks and (runs_javascript or sources.data):
        closures = _take_inventory_of_packs(ctx, name, sources, cooks, runs_javascript)
    for cooked in cooks:
        files = {cooked.path: sources.srcs[cooked.path]}
        allowed = reads.get(cooked.path, READS_NOTHING)
        cook(ctx, sources, cooked, files, closures.get(cooked.path), allowed, runs_javascript)

def _declare_outputs(ctx, name, path, file):
    """Returns the struct that PackCooksInfo has for one declaration."""
    output = output_name(path)
    return struct(
        label = file_label(file),
        manifest = ctx.actions.declare_file("{}.manifests/{}".format(name, output)),
        path = path,
        tree = ctx.actions.declare_directory("{}.cooked/{}".format(name, output)),
    )

def declare_cooks(ctx, name, sources, deps):
    """Registers the cooks of a pack or a library.

    Args:
      ctx: The context of a rule or an aspect with a `target`.
      name: What the names of the outputs start with.
      sources: Its PackLibraryInfo.
      deps: Targets that have PackCooksInfo.

    Returns:
      A struct with a list of its `own` cooks, a list of those `inherited` from deps, and the PackCooksInfo of both
      as `info`.
    """
    own = [
        _declare_outputs(ctx, name, path, sources.srcs[path])
        for path in sorted(sources.srcs)
        if is_declaration(sources.srcs[path], ctx.attr.target)
    ]
    others = [dep[PackCooksInfo] for dep in deps]
    cooks_of_others = [other.cooks for other in others]
    inherited = depset(transitive = cooks_of_others).to_list()

    sidecars = [cooked for cooked in own if is_sidecar(cooked.path)]
    _cook_sidecars(ctx, name, sources, sidecars)
    packs = [cooked for cooked in own if not is_sidecar(cooked.path)]
    _cook_packs(ctx, name, sources, packs, resolve_reads(ctx, sources, own, inherited))

    info = PackCooksInfo(
        cooks = depset(own, transitive = cooks_of_others),
        plugins = depset(sources.plugins.values(), transitive = [other.plugins for other in others]),
        target = ctx.attr.target,
        uses_node = sources.js == "node" or any([other.uses_node for other in others]),
    )
    return struct(own = own, inherited = inherited, info = info)
