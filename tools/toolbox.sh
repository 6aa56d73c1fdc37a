# shellcheck shell=bash
# Installs pinned programs outside the checkout, once. Source it.

TOOLBOX=${PACKCOOK_TOOLBOX:-${XDG_CACHE_HOME:-$HOME/.cache}/packcook-toolbox}

# once NAME COMMAND...: runs COMMAND with the folder $TOOLBOX/NAME as its last
# argument, unless that has succeeded before. Concurrent callers take turns.
once() {
  local dir=$TOOLBOX/$1
  shift
  [[ -e $dir/.complete ]] && return
  mkdir -p "$TOOLBOX"
  (
    flock 9
    [[ -e $dir/.complete ]] && exit
    echo "Installing $dir" >&2
    rm -rf "$dir"
    "$@" "$dir" 9>&- >&2
    touch "$dir/.complete"
  ) 9>"$dir.lock"
}

# conda_forge SPEC... DIR
conda_forge() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "Install micromamba, mamba or conda first: it fetches ${*:1:$#-1} from conda-forge." >&2
    return 1
  }
  "$conda" create --yes --quiet --prefix "${!#}" --override-channels --channel conda-forge "${@:1:$#-1}"
}

# debian PACKAGE... DIR: unpacks packages, without root and without installing them.
debian() {
  local dir=${!#}
  local apt=(apt-get -qq -o "Dir::State::Lists=$dir/lists" -o "Dir::Cache=$dir/cache" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$dir/lists/partial" "$dir/cache"
  "${apt[@]}" update
  (cd "$dir" && "${apt[@]}" download "${@:1:$#-1}")
  for package in "$dir"/*.deb; do dpkg-deb --extract "$package" "$dir"; done
  rm -rf "$dir/lists" "$dir/cache" "$dir"/*.deb
}
