"""What the rules tell each other, and the rules of their users."""

PackInfo = provider(
    doc = "A finished release, from `pack`.",
    fields = {
        "archive": "The File `<name>.tar.zst`.",
        "files": "A depset of `tree`.",
        "index": "A File with the content of `pack-index.json`. It lies outside `tree`, and needs no artifact.",
        "settings": "The project's `packcook.json`, or None.",
        "tree": "The directory `<name>`, with `pack-index.json` and exactly the files that it names.",
    },
)

PackCooksInfo = provider(
    doc = "The cooks of a target and its `deps`. " +
          "`pack` has it, and gives it to each library that it uses.",
    fields = {
        "cooks": "A depset of structs, one for each declaration: its `path` in the project, its `label`, " +
                 "the `tree` of its files, and its `manifest`, which only packcook reads.",
        "parts": "The same cooks by the label of their rule, in a form that only these rules read.",
        "plugins": "A depset of the Files of the plugins that they had.",
        "target": "The engine target. It is empty if that is left to `packcook.json`, which Starlark cannot read.",
        "uses_node": "Whether any ran its scripts under Node.",
    },
)

PackLibraryInfo = provider(
    doc = "Sources that are not yet cooked, from `pack_library`.",
    fields = {
        "base": "The attribute.",
        "data": "A dict of the Files of the attribute, and of any `tsconfig*.json`, by path in the project.",
        "js": "The attribute.",
        "label": "The rule's label.",
        "node": "A list of the File of the attribute, if it has one.",
        "package_file": "The `package.json` of `config`, or None.",
        "plugin_data": "A dict, as `data` is.",
        "plugins": "A dict, as `data` is.",
        "profile": "The attribute.",
        "project": "The attribute.",
        "reads": "The attribute.",
        "settings": "The `packcook.json` of `config`, or None.",
        "srcs": "A dict, as `data` is.",
        "target": "The engine target, which is empty until a `pack` asks for one.",
    },
)
