"""Joins the cooks of a target to those of its deps, so that one target, packcook.json and profile hold for them all.

A "part" is the cooks of one rule's own sources. An aspect cannot be handed a file or a free text, so each library is
first cooked as it says itself. If the target above it chooses otherwise, that target registers the part's cooks again,
under its own name. Bazel runs only the cooks that are shipped.
"""

load(":cooks.bzl", "declare_cooks")
load(":providers.bzl", "PackCooksInfo")
load(":sources.bzl", "amend")

# These fields of a PackLibraryInfo hold for its deps too, unless they are empty.
_CHOICES = ["profile", "settings", "target"]

def _changes(sources, part):
    """Returns the choices of a target that a part of its deps was not cooked with."""
    chosen = {field: getattr(sources, field) for field in _CHOICES}
    return {field: value for field, value in chosen.items() if value and value != getattr(part.sources, field)}

def _cook_part(ctx, name, sources, below, finished = {}):
    """Registers the cooks of some sources, whose transitive deps are the parts `below`, by label."""
    inherited = [cooked for part in below.values() for cooked in part.cooks]
    own = declare_cooks(ctx, name, sources, inherited, finished)
    return struct(sources = sources, below = below.keys(), cooks = own.cooks, invariant = own.invariant)

def _gather(sources, deps):
    """Returns the parts of some deps by label, each after its own deps. Of two copies, one that fits is preferred."""
    parts = {}
    for dep in deps:
        for label, part in dep[PackCooksInfo].parts.items():
            if label not in parts or _changes(sources, parts[label]):
                parts[label] = part
    return parts

def _folder_for(name, label):
    """Returns where a target cooks a part of its deps. The result is one level deep, so that no two can overlap."""
    spelled = "{}@{}:{}".format(label.workspace_name, label.package, label.name)
    return "{}.deps/{}".format(name, spelled.replace("%", "%25").replace("/", "%2F").replace(":", "%3A"))

def cook_with_deps(ctx, name, sources, deps):
    """Registers the cooks of a pack or a library, and of any deps that it needs in another form.

    Args:
      ctx: The context of a rule or an aspect.
      name: What the names of the outputs start with.
      sources: Its PackLibraryInfo.
      deps: Targets that have PackCooksInfo.

    Returns:
      Its PackCooksInfo.
    """
    parts = {}
    for label, part in _gather(sources, deps).items():
        changes = _changes(sources, part)
        if changes:
            below = {other: parts[other] for other in part.below}
            finished = part.invariant if changes.keys() == ["profile"] else {}
            part = _cook_part(ctx, _folder_for(name, label), amend(part.sources, **changes), below, finished)
        parts[label] = part
    parts[sources.label] = _cook_part(ctx, name, sources, parts)

    return PackCooksInfo(
        cooks = depset([cooked for part in parts.values() for cooked in part.cooks]),
        parts = parts,
        plugins = depset([file for part in parts.values() for file in part.sources.plugins.values()]),
        target = sources.target or ("" if sources.settings else "current"),
        uses_node = any([part.sources.js == "node" for part in parts.values()]),
    )
