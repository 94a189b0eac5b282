# shellcheck shell=bash
# Finds which lines of packages.txt this system lacks, and installs them. Part of setup.sh.

# locate PROBE: sets `found` to its path, or for pc:NAME to its version. Fails if it is absent.
locate() {
  local prefix
  case $1 in
    /*) found=$1 && [[ -e $1 ]] ;;
    pc:*) found=$(pkg-config --modversion "${1#pc:}" 2>/dev/null) ;;
    '<'*)
      for prefix in /usr/local /usr /opt/homebrew; do
        found=$prefix/include/${1:1:${#1}-2} && [[ -e $found ]] && return
      done
      return 1
      ;;
    *) found=$(PATH=$PATH:/usr/sbin type -P "$1") ;;
  esac
}

is_present() {
  local found
  locate "$1"
}

# version_in TEXT: sets `version` to the first dotted number there.
version_in() {
  version=''
  if [[ $1 =~ [0-9]+([._][0-9]+)+ ]]; then version=${BASH_REMATCH[0]//_/.}; fi
}

# is_at_least VERSION LEAST
is_at_least() { [[ -z $2 ]] || { [[ -n $1 ]] && sort --version-sort --check=quiet <<<"$2"$'\n'"$1"; }; }

# Sets `missing` to "NAMES LEAST FOUND" for each line of the given purposes that is absent or too old.
find_missing() {
  local purpose names probe least found version
  missing=()
  while read -r purpose names probe least; do
    [[ -n $purpose && " $* " == *" $purpose "* ]] || continue
    version=''
    if locate "$probe"; then
      [[ -n $least ]] || continue
      case $probe in
        pc:*) version=$found ;;
        '<'*) version_in "$(grep '^#define .*VERSION "' "$found")" ;;
        *) version_in "$("$found" --version 2>&1 </dev/null)" ;;
      esac
      is_at_least "$version" "$least" && continue
    fi
    missing+=("$names $least $version")
  done <"${root:?}/tools/packages.txt"
}

describe_missing() {
  local line names least version separator=''
  for line in "${missing[@]}"; do
    read -r names least version <<<"$line"
    printf '%s' "$separator${names%%|*}${least:+ $least or later}${version:+ (found $version)}"
    separator=', '
  done
}

# Sets `chosen` to the package that apt offers for each of `missing`.
choose_packages() {
  local line names least name offer version
  chosen=()
  for line in "${missing[@]}"; do
    read -r names least _ <<<"$line"
    for name in ${names//|/ }; do
      offer=$(LC_ALL=C apt-cache policy "$name")
      if [[ $offer =~ Candidate:\ ([0-9]+:)?([0-9][0-9.]*) ]] && is_at_least "${BASH_REMATCH[2]}" "$least"; then
        chosen+=("$name")
        continue 2
      fi
    done
    fail "This system's apt offers no ${names//|/ or }${least:+ of version $least or later}. Install it another way;" \
      "Debian 12 and 13 have everything."
  done
}

# install_packages PURPOSE...
install_packages() {
  local missing chosen as_root=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  find_missing "$@"
  ((${#missing[@]})) || return 0
  is_present apt-get || fail "There is no apt here. Install your system's equivalents of these Debian packages: $(describe_missing)"
  if ((EUID != 0)); then
    is_present sudo || { choose_packages && fail "Packages are missing and there is no sudo. As root, run: apt-get install ${chosen[*]}"; }
    as_root=(sudo) apt=(sudo "${apt[@]}")
  fi
  "${apt[@]}" update >&2 || say "apt could not refresh its lists; trying those that it has."
  choose_packages
  say "Installing with apt: ${chosen[*]}"
  # Removing is the owner's decision: Boost 1.81, for one, would displace another Boost.
  "${apt[@]}" install -y --no-install-recommends --no-remove "${chosen[@]}" >/dev/null ||
    fail "apt failed. To see why, or to let it replace a conflicting package, run as root: apt-get install ${chosen[*]}"
  # Its package starts a service that nobody asked for. Ours are started as they are needed.
  if [[ " ${chosen[*]} " == *' nats-server '* ]] && is_present systemctl; then
    "${as_root[@]}" systemctl --quiet disable nats-server >&2 || say "Could not disable the nats-server service."
    if [[ -d /run/systemd/system ]]; then "${as_root[@]}" systemctl stop nats-server >&2; fi
  fi
  find_missing "$@"
  ((${#missing[@]} == 0)) ||
    fail "apt is done, but this is still missing: $(describe_missing). An older copy may come first in PATH or /usr/local."
}
