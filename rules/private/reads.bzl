"""Resolves the `reads` attribute, which names what a script reads only once its build is running."""

load(":layout.bzl", "is_script", "project_path")

def _allowance(outputs = [], files = {}, absent = []):
    """Returns what one cook may read beyond its closure.

    Args:
      outputs: A list of results of _outputs_of.
      files: A dict of Files, by path in the project.
      absent: The paths of files that the cook may take not to exist.
    """
    return struct(outputs = outputs, files = files, absent = absent)

READS_NOTHING = _allowance()

def _outputs_of(cooks):
    """Returns the outputs of some cooks as depsets, which any number of readers can share."""
    return struct(
        manifests = depset([cooked.manifest for cooked in cooks]),
        trees = depset([cooked.tree for cooked in cooks]),
    )

def _group_by_label(cooks):
    """A label here has no repository, so several cooks may have the same."""
    groups = {}
    for cooked in cooks:
        groups.setdefault(cooked.label, []).append(cooked)
    return groups

def _label_of(sources, name):
    """Returns a name from the attribute in the form that layout.bzl's file_label gives."""
    if name.startswith(("//", "@")) and "//" in name:
        return name[name.index("//"):]
    return "//{}:{}".format(sources.label.package, name.removeprefix(":"))

def _path_of(label, project):
    folder, _, name = label.removeprefix("//").partition(":")
    return project_path(folder + "/" + name if folder else name, project)

def _resolve_names(sources, names, own, inherited, by_default):
    """Returns the allowance that one list of the attribute gives. `own` and `inherited` have cooks by label."""
    cooks = []
    files = {}
    absent = []
    for name in names:
        label = _label_of(sources, name.removesuffix("?"))
        declarations = own.get(label, []) + inherited.get(label, [])
        cooks.extend(declarations)
        if label in inherited:
            by_default = READS_NOTHING  # A script that names some of deps gets only those.

        path = _path_of(label, sources.project)
        file = sources.srcs.get(path) or sources.data.get(path)
        if file and (sources.js == "node" or not declarations):  # Under Node, a script may read a declaration's text.
            files[path] = file
        if file or declarations:
            continue
        if not name.endswith("?"):
            problem = "{} is not a declaration among srcs or deps, nor a file among srcs or data".format(name)
            remedy = "correct the name, add the file to data, or write \"{}?\" if it may be missing".format(name)
            fail(problem + "; " + remedy, attr = "reads")
        absent.append(path)
    return _allowance(outputs = [_outputs_of(cooks)] + by_default.outputs, files = files, absent = absent)

def resolve_reads(sources, own, inherited):
    """Says what each cook may read beyond its closure. By default a script may read all of deps, and others nothing.

    Args:
      sources: The PackLibraryInfo of a rule.
      own: A list of its cooks.
      inherited: A list of the cooks of its deps.

    Returns:
      A dict, by the path of a declaration, of structs with `outputs`, `files` and `absent`.
    """
    all_of_deps = _allowance(outputs = [_outputs_of(inherited)]) if inherited else READS_NOTHING
    reads = {cooked.path: all_of_deps for cooked in own if is_script(cooked.path)}
    if not sources.reads:
        return reads

    own_by_label = _group_by_label(own)
    inherited_by_label = _group_by_label(inherited)
    for reader, names in sources.reads.items():
        readers = own_by_label.get(_label_of(sources, reader))
        if not readers:
            fail("{} is not a declaration among srcs; correct the name".format(reader), attr = "reads")
        path = readers[0].path
        by_default = reads.get(path, READS_NOTHING)
        reads[path] = _resolve_names(sources, names, own_by_label, inherited_by_label, by_default)
    return reads
