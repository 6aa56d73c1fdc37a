"""Prebuilt toolchains, for a WORKSPACE file."""

load("//rules/private:prebuilt.bzl", "packcook_binary", "packcook_toolchains")

def packcook_prebuilt(name, **kwargs):
    """Registers one prebuilt binary as a toolchain. Call it once for each platform.

    Args:
      name: The name of its repository.
      **kwargs: The attributes of the `packcook.prebuilt` tag.
    """
    packcook_binary(name = name, **kwargs)
    packcook_toolchains(name = name + "_toolchains", platforms = {name: kwargs.get("platform", "")})
    native.register_toolchains("@{}_toolchains//:all".format(name))
