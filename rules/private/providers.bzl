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
    doc = "The cooks of a target and its `deps` for one engine target. " +
          "`pack` has it, and gives it to each library that it uses.",
    fields = {
        "cooks": "A depset of structs, one for each declaration: its `path` in the project, its `label`, " +
                 "the `tree` of its files, and its `manifest`, which only packcook reads.",
        "plugins": "A depset of the Files of the plugins that they had.",
        "target": "The engine target.",
        "uses_node": "Whether any ran its scripts under Node.",
    },
)

PackLibraryInfo = provider(
    doc = "Sources that are not yet cooked, from `pack_library`.",
    fields = {
        "base": "The attribute.",
        "config": "A list of the Files of the attribute, but for any `tsconfig*.json`, which is in `data`.",
        "data": "A dict of the Files of the attribute, by path in the project.",
        "js": "The attribute.",
        "node": "A list of the File of the attribute, if it has one.",
        "plugin_data": "A dict, as `data` is.",
        "plugins": "A dict, as `data` is.",
        "project": "The attribute.",
        "reads": "The attribute.",
        "srcs": "A dict, as `data` is.",
    },
)
