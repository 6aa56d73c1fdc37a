# Marks the repository root for tools that look for this file. MODULE.bazel has the dependencies.
workspace(name = "rules_pack")
