"""Rules that cook, check and ship the assets of a ForgeaX game."""

load("//rules/private:library.bzl", _pack_library = "pack_library")
load("//rules/private:pack.bzl", _pack = "pack")
load(
    "//rules/private:providers.bzl",
    _PackCooksInfo = "PackCooksInfo",
    _PackInfo = "PackInfo",
    _PackLibraryInfo = "PackLibraryInfo",
)
load("//rules/private:tests.bzl", _pack_gate_test = "pack_gate_test", _pack_verify_test = "pack_verify_test")
load("//rules/private:toolchain.bzl", _pack_toolchain = "pack_toolchain")

pack = _pack
pack_library = _pack_library
pack_verify_test = _pack_verify_test
pack_gate_test = _pack_gate_test
pack_toolchain = _pack_toolchain

PackInfo = _PackInfo
PackCooksInfo = _PackCooksInfo
PackLibraryInfo = _PackLibraryInfo
