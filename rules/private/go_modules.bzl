"""The Go modules that the tool is built from, at exactly the versions of its go.mod.

Gazelle's go_deps would not do. It gives all Bazel modules the highest version that any of them asks for, so a game's
own go.mod could change the compressors, and with them the cooked bytes, and ours would raise the game's versions.
It also lets only the root module replace the BUILD files that a Go module brings, as remote-apis does.
"""

load("@gazelle//:deps.bzl", "go_repository")

def _repository_name(path):
    """Returns the name by which Gazelle refers to a Go module: org_golang_x_sys for golang.org/x/sys."""
    host, _, rest = path.partition("/")
    name = "_".join(reversed(host.split(".")) + [rest]).lower()
    return "".join([char if char.isalnum() else "_" for char in name.elems()])

def _requirements(go_mod, go_sum):
    """Returns a struct for each module that go.mod requires. The two files are as `go mod tidy` leaves them."""
    sums = {}
    for line in go_sum.splitlines():
        path, version, digest = line.split(" ")
        sums[(path, version)] = digest

    modules = []
    for line in go_mod.splitlines():
        requirement, _, comment = line.removeprefix("require").partition("//")
        path, _, version = requirement.strip().partition(" ")
        if (path, version) in sums:
            modules.append(struct(
                name = _repository_name(path),
                path = path,
                version = version,
                sum = sums[(path, version)],
                is_direct = "indirect" not in comment,
            ))
    return modules

def _go_module_names_impl(ctx):
    line = "go_repository(name = \"{}\", importpath = \"{}\")\n"
    ctx.file("WORKSPACE", "".join([line.format(name, path) for name, path in ctx.attr.paths.items()]))
    ctx.file("BUILD.bazel")

# Gazelle learns from this which repository has each package that a module imports.
_go_module_names = repository_rule(implementation = _go_module_names_impl, attrs = {"paths": attr.string_dict()})

def _go_modules_impl(module_ctx):
    modules = _requirements(module_ctx.read(Label("//:go.mod")), module_ctx.read(Label("//:go.sum")))
    _go_module_names(name = "go_module_names", paths = {module.name: module.path for module in modules})
    for module in modules:
        go_repository(
            name = module.name,
            importpath = module.path,
            version = module.version,
            sum = module.sum,
            build_config = "@go_module_names//:WORKSPACE",
            # Each is built as `go build` would: from its .go files, with no protocol compiler.
            build_file_generation = "clean",
            build_file_proto_mode = "disable_global",
        )

    # With these lists, `bazel mod tidy` keeps the use_repo of MODULE.bazel current.
    is_root = module_ctx.modules[0].is_root
    return module_ctx.extension_metadata(
        root_module_direct_deps = [module.name for module in modules if module.is_direct and is_root],
        root_module_direct_dev_deps = [],
        reproducible = True,
    )

go_modules = module_extension(implementation = _go_modules_impl)
