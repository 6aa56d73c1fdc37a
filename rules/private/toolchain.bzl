"""The toolchain that supplies the packcook binary."""

TOOLCHAIN_TYPE = Label("//rules:toolchain_type")

def _pack_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(packcook = ctx.attr.packcook[DefaultInfo].files_to_run)]

pack_toolchain = rule(
    implementation = _pack_toolchain_impl,
    doc = "Wraps a packcook binary for a `toolchain` of the type `@rules_pack//rules:toolchain_type`.",
    attrs = {
        "packcook": attr.label(
            doc = "The binary.",
            mandatory = True,
            executable = True,
            allow_files = True,
            cfg = "exec",
        ),
    },
)
