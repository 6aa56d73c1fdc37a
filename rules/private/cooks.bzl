"""Gives each declaration's cook the fewest inputs that its name allows."""

load(":actions.bzl", "cook", "inventory", "pool", "readable")
load(":layout.bzl", "SCRIPT", "SIDECAR", "file_label", "folder_name", "is_declaration")
load(":providers.bzl", "PackCooksInfo")

_NAME_OTHER_FILES = (".gltf", ".glb", ".ttf", ".otf", ".ttc", ".otc")

def _by_label(cooks):
    found = {}
    for cooked in cooks:
        found.setdefault(cooked.label, []).append(cooked)
    return found

def _reads(ctx, sources, own, inherited):
    """Returns what is readable to each cook that may read others, by its path."""
    everything = [readable(inherited)] if inherited else []
    reads = {cooked.path: everything for cooked in own if cooked.path.lower().endswith(SCRIPT)}
    if not sources.reads:
        return reads
    near, far = _by_label(own), _by_label(inherited)

    def find(name, places, where):
        label = name[name.index("//"):] if name.startswith(("//", "@")) and "//" in name else "//{}:{}".format(ctx.label.package, name.removeprefix(":"))
        return [cooked for place in places for cooked in place.get(label, [])] or fail("{} is not a declaration among {}; correct the name".format(name, where), attr = "reads")

    for reader, names in sources.reads.items():
        path = find(reader, [near], "srcs")[0].path
        named = [cooked for name in names for cooked in find(name, [near, far], "srcs or deps")]
        reads[path] = [readable(named)] + ([] if [cooked for cooked in named if cooked.label in far] else reads.get(path, []))
    return reads

def _stem(path):
    folder, slash, name = path.rpartition("/")
    return folder + slash + name.partition(".")[0]

def _folder(path):
    return path[:path.rfind("/") + 1]

def _pools(sources, folders):
    """Returns, for each of some folders, the files under it and `data`."""
    found = {folder: dict(sources.data) for folder in folders}
    for path, file in sources.srcs.items() if found else []:
        folder = ""
        for part in path.split("/"):
            if folder in found:
                found[folder][path] = file
            folder += part + "/"
    return {folder: pool(files) for folder, files in found.items()}

def _cook_sidecars(ctx, name, sources, cooks):
    srcs, by_stem = sources.srcs, {}
    if sources.plugins:  # an importer of theirs may read more than its source
        for path, file in srcs.items():
            by_stem.setdefault(_stem(path), {})[path] = file
    namesakes = {cooked.path: cooked.path[:-len(SIDECAR)] for cooked in cooks}
    explored = {path: _folder(path) for path, namesake in namesakes.items() if namesake not in srcs or namesake.lower().endswith(_NAME_OTHER_FILES)}
    pools = _pools(sources, explored.values())
    for cooked in cooks:
        path, closure = cooked.path, None
        files = {known: srcs[known] for known in (path, namesakes[path]) if known in srcs}
        if sources.plugins:
            files |= by_stem[_stem(path)] | sources.data
        if path in explored:
            closure = ctx.actions.declare_file("{}.closures/{}".format(name, cooked.folder))
            inventory(ctx, sources, {path: closure}, pools[explored[path]], unused = ctx.actions.declare_file(cooked.folder + ".unused", sibling = closure))
        cook(ctx, sources, cooked, files, closure, [], runs_javascript = bool(sources.plugins))

def _cook_packs(ctx, name, sources, cooks, reads):
    """Any JSON Pack may be an instance, or name a shader or a file of `data`, so where those exist they all share one inventory."""
    srcs, closures = sources.srcs, {}
    runs_javascript = bool(sources.plugins or [cooked for cooked in cooks if cooked.path.lower().endswith(SCRIPT)])
    if cooks and (runs_javascript or sources.data):
        closures = {cooked.path: ctx.actions.declare_file("{}.closures/{}".format(name, cooked.folder)) for cooked in cooks}
        loose = {path: file for path, file in srcs.items() if not path.lower().endswith(SIDECAR) and path + SIDECAR not in srcs}
        shaders = {path: file for path, file in (srcs | sources.data).items() if path.lower().endswith(".wgsl")} if sources.plugins else {}
        inventory(ctx, sources, closures, pool(sources.data | loose | shaders), shaders.keys(), runs_javascript)
    for cooked in cooks:
        cook(ctx, sources, cooked, {cooked.path: srcs[cooked.path]}, closures.get(cooked.path), reads.get(cooked.path, []), runs_javascript)

def declare_cooks(ctx, name, sources, deps):
    """Registers the cooks of a pack or a library.

    Args:
      ctx: The context of a rule or an aspect with a `target`.
      name: What the names of the outputs start with.
      sources: Its PackLibraryInfo.
      deps: Targets that have PackCooksInfo.

    Returns:
      Lists of its `own` cooks and those `inherited` from deps, and the PackCooksInfo of both as `info`.
    """
    sidecars, packs = [], []
    for path in sorted(sources.srcs):
        if is_declaration(sources.srcs[path], ctx.attr.target):
            folder = folder_name(path)
            (sidecars if path.lower().endswith(SIDECAR) else packs).append(struct(
                folder = folder,
                label = file_label(sources.srcs[path]),
                manifest = ctx.actions.declare_file("{}.manifests/{}".format(name, folder)),
                path = path,
                tree = ctx.actions.declare_directory("{}/assets/{}".format(name, folder)),
            ))
    others = [dep[PackCooksInfo] for dep in deps]
    own, inherited = sidecars + packs, depset(transitive = [other.cooks for other in others]).to_list()
    _cook_sidecars(ctx, name, sources, sidecars)
    _cook_packs(ctx, name, sources, packs, _reads(ctx, sources, own, inherited))
    return struct(own = own, inherited = inherited, info = PackCooksInfo(
        cooks = depset(own, transitive = [other.cooks for other in others]),
        plugins = depset(sources.plugins.values(), transitive = [other.plugins for other in others]),
        target = ctx.attr.target,
        uses_node = sources.js == "node" or any([other.uses_node for other in others]),
    ))
