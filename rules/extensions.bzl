"""Prebuilt toolchains, for Bzlmod."""

load("//rules/private:prebuilt.bzl", "PREBUILT_ATTRS", "packcook_binary", "packcook_toolchains")

def _packcook_impl(module_ctx):
    platforms = {}
    for module in module_ctx.modules:
        if not module.is_root:
            continue
        for tag in module.tags.prebuilt:
            name = "packcook_" + (tag.platform or "any")
            if name in platforms:
                message = "two binaries are for {}; give each its own"
                fail(message.format(tag.platform or "any platform"), attr = "platform")
            platforms[name] = tag.platform
            packcook_binary(
                name = name,
                path = tag.path,
                url = tag.url,
                integrity = tag.integrity,
                platform = tag.platform,
            )
    packcook_toolchains(name = "packcook_toolchains", platforms = platforms)
    return module_ctx.extension_metadata(reproducible = True)

packcook = module_extension(
    implementation = _packcook_impl,
    doc = "Supplies prebuilt binaries, which then take the place of the build from source. " +
          "Only the root module's tags count.",
    tag_classes = {"prebuilt": tag_class(doc = "One binary.", attrs = PREBUILT_ATTRS)},
)
