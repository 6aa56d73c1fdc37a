"""The public API of rules_pack."""

load("//rules/private:pack.bzl", _pack = "pack")
load("//rules/private:toolchain.bzl", _pack_toolchain = "pack_toolchain")

pack = _pack
pack_toolchain = _pack_toolchain
