#!/usr/bin/env bash
# Usage: add-rules-go.sh DIR SKYLIB_DIR     (after setup.sh, Bazel 9)
# Adds the real rules_go and Gazelle (both Go modules), Debian's skylib, and
# stand-ins that are enough for pure-Go builds.
set -euo pipefail
skylib=$(realpath "$2")
cd "$1" && dir=$PWD
put() { mkdir -p "m/$(dirname "$1")" && touch "m/$(dirname "$1")/BUILD" && cat >>"m/$1"; }
gomod() { cp -r --no-preserve=ownership "$(go mod download -json "$1" | sed -n 's/.*"Dir": "\(.*\)",/\1/p')" "m/$2" && chmod -R u+w "m/$2"; }
gomod github.com/bazelbuild/rules_go@v0.65.0 rules_go
gomod github.com/bazelbuild/bazel-gazelle@v0.54.0 gazelle
gomod github.com/bazel-contrib/bazel-gazelle/v2@v2.0.0-3 gazelle/v2 # nested module, absent from the zip above
(cd m/gazelle && go run internal/list_repository_tools_srcs.go -dir "$PWD" -generate internal/go_repository_tools_srcs.bzl)

find m/rules_go m/gazelle -name '*.sh' -exec chmod +x {} + # module zips drop the executable bit
# There is no C toolchain. A flag could say so only in a module that names rules_go itself.
sed -i '/name = "pure"/{n;s/False/True/}' m/rules_go/go/config/BUILD.bazel

cp -rL "$skylib" m/bazel_skylib
put bazel_skylib/MODULE.bazel <<<'module(name = "bazel_skylib")'
rm m/bazel_skylib/{rules/common_settings,lib/structs}.bzl # too old: no `scope`, expects struct.to_json
put bazel_skylib/lib/structs.bzl <<<'structs = struct(to_dict = lambda s: {k: getattr(s, k) for k in dir(s)})'
put bazel_skylib/rules/common_settings.bzl <<'END'
BuildSettingInfo = provider(fields = ["value"])
def _impl(ctx): return [BuildSettingInfo(value = ctx.build_setting_value)]
def _rule(setting): return rule(_impl, build_setting = setting, attrs = {"scope": attr.string(default = "universal"), "values": attr.string_list()})
bool_flag = _rule(config.bool(flag = True))
bool_setting = _rule(config.bool())
string_flag = _rule(config.string(flag = True))
string_setting = _rule(config.string())
string_list_flag = _rule(config.string_list(flag = True))
string_list_setting = _rule(config.string_list())
END
put platforms/cpu/BUILD <<<'constraint_value(name = "loongarch64", constraint_setting = ":cpu")'
for name in bazel_features package_metadata rules_proto; do put "$name/MODULE.bazel" <<<"module(name = \"$name\")"; done

put bazel_features/features.bzl <<'END'
bazel_features = struct(
    external_deps = struct(extension_metadata_has_reproducible = True, is_bzlmod_enabled = True),
    proto = struct(starlark_proto_info = True),
    rules = struct(instrumented_files_info_has_baseline_coverage_files = True),
)
END
put package_metadata/providers/package_metadata_info.bzl <<<'PackageMetadataInfo = provider()'
empty() { put "$1" <<<"def $2(name, **_): native.filegroup(name = name, package_metadata = [], visibility = [\"//visibility:public\"])"; }
empty package_metadata/rules/package_metadata.bzl package_metadata
empty rules_license/rules/package_info.bzl package_info
empty rules_shell/shell/sh_test.bzl sh_test
put rules_shell/shell/BUILD <<<'toolchain_type(name = "toolchain_type", visibility = ["//visibility:public"])'
empty apple_support/xcode/xcode_config.bzl xcode_config
empty rules_cc/cc/cc_library.bzl cc_library
put rules_cc/cc/common/cc_info.bzl <<<'CcInfo = provider()'
put rules_cc/cc/common/cc_common.bzl <<<'cc_common = struct()'
put rules_cc/cc/find_cc_toolchain.bzl <<<'def find_cc_toolchain(ctx, mandatory): return None'
for n in C_COMPILE CPP_COMPILE OBJC_COMPILE OBJCPP_COMPILE CPP_LINK_{EXECUTABLE,{DYNAMIC,STATIC}_LIBRARY}; do
  put rules_cc/cc/action_names.bzl <<<"${n}_ACTION_NAME = \"$n\""
done

{
  for n in rules_go gazelle bazel_skylib bazel_features package_metadata rules_proto; do echo "common --override_module=$n=$dir/m/$n"; done
  echo "common --repo_env=GO_REPOSITORY_USE_HOST_CACHE=1"
} >>bazelrc
