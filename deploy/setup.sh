#!/bin/sh
# Installs what `make run` or `make test` needs and does not find, on Debian or macOS.
# Usage: setup.sh run|test
set -eu
cd "$(dirname "$0")/.."
goal=${1:?Say what to set up for: run or test}

have() { command -v "$1" >/dev/null 2>&1; }
fail() { echo "setup: $*" >&2; exit 2; }

find_python() {
  for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

debian='' homebrew=''
need() { debian="$debian $1" homebrew="$homebrew $2"; }

find_python >/dev/null || need "python3 python3-venv" python
have redis-server || have valkey-server || need redis-server redis
if [ "$goal" = test ]; then
  have npm || need "nodejs npm" node
  have caddy || need caddy caddy
  have nginx || [ -x /usr/sbin/nginx ] || need nginx nginx
  have git || need git git
  # With fonts for the names, in several scripts, that the browser tests lay out.
  browser="chromium-headless-shell fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji"
  have chromium-headless-shell || have chromium || have chromium-browser || have google-chrome ||
    [ -d "/Applications/Google Chrome.app" ] || need "$browser" google-chrome
  have firefox-esr || have firefox || [ -d /Applications/Firefox.app ] || need firefox-esr firefox
  [ "$(uname)" = Linux ] || have garage || need garage garage
  # WebKitGTK runs only on Linux. On macOS its tests are skipped.
  if [ "$(uname)" = Linux ]; then
    have WebKitWebDriver || need webkit2gtk-driver ''
    have Xvfb || need xvfb ''
  fi
fi

is_installed() { dpkg-query --show --showformat '${Status}' "$1" 2>/dev/null | grep -q ' installed$'; }
brings_service() { { [ "$1" = redis-server ] || [ "$1" = caddy ] || [ "$1" = nginx ]; } && ! is_installed "$1"; }

# Debian starts and enables a service when it installs one, and we need only the program.
turn_off() {
  echo "Turning off the $1 service. To have it: systemctl enable --now $1"
  if have systemctl; then
    $root systemctl --quiet disable "$1"
  elif [ -x "/etc/init.d/$1" ]; then
    $root update-rc.d "$1" disable
  fi
  if [ -d /run/systemd/system ] || [ -x "/etc/init.d/$1" ]; then
    $root service "$1" stop >/dev/null
  fi
}

install_with_apt() {
  root=''
  [ "$(id -u)" = 0 ] || root=sudo
  [ -z "$root" ] || sudo -v 2>/dev/null || sudo -n true 2>/dev/null || return 1
  echo "Installing with apt-get:$debian"
  $root apt-get update -qq || return 1
  new_services=$(for package in $debian; do brings_service "$package" && echo "$package"; done)
  status=0
  # shellcheck disable=SC2086
  $root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    $debian >/dev/null || status=$?
  for service in $new_services; do
    ! is_installed "$service" || turn_off "$service"
  done
  return $status
}

install_with_homebrew() {
  echo "Installing with Homebrew:$homebrew"
  # shellcheck disable=SC2086
  brew install --quiet $homebrew
}

install_programs() {
  [ -z "$debian" ] || { have apt-get && install_with_apt; } || { have brew && install_with_homebrew; } ||
    # The server has a way of its own to get Redis, and says what to run if that fails too.
    [ "$goal$debian" = "run redis-server" ] ||
    fail "Could not install:$debian. Install them with your package manager, and try again."
}

# Each stamp holds a checksum of what it was installed from, so an upgrade installs again.
is_current() { stamp=$1; shift; [ "$(cat "$stamp" 2>/dev/null)" = "$(cat "$@" | cksum) $PWD" ]; }
mark_current() { stamp=$1; shift; echo "$(cat "$@" | cksum) $PWD" >"$stamp"; }

pins=deploy/requirements.txt
[ "$goal" = run ] || pins=deploy/requirements-dev.txt

with_pip() { .venv/bin/python -m pip install --quiet --disable-pip-version-check "$@"; }
with_uv() { .venv/bin/uv pip install --quiet --compile-bytecode --python .venv/bin/python "$@"; }
install_pins() { "$1" --requirement "$pins" && "$1" --no-deps --editable .; }

install_python_packages() {
  ! is_current ".venv/$goal.stamp" "$pins" pyproject.toml || return 0
  python=$(find_python) || fail "Python 3.11 or later is needed."
  echo "Installing the Python packages of $pins into .venv"
  .venv/bin/python -m pip --version >/dev/null 2>&1 || "$python" -m venv --clear .venv
  # uv installs the many test tools much faster, but only pip knows a mirror in pip's settings.
  { [ "$goal" = test ] && with_pip --constraint "$pins" uv && install_pins with_uv; } ||
    install_pins with_pip
  mark_current ".venv/$goal.stamp" "$pins" pyproject.toml
}

install_javascript_packages() {
  if [ "$goal" = test ] && ! is_current client/node_modules/stamp client/package-lock.json; then
    echo "Installing the JavaScript checkers into client/node_modules"
    npm ci --silent --prefix client
    mark_current client/node_modules/stamp client/package-lock.json
  fi
}

# Some tests need an S3 server, Garage, or a Redis that is newer than Debian's.
install_from_conda_forge() {
  if [ "$goal" != test ] || [ "$(uname)" != Linux ] || [ -x .tools/bin/redis-server ]; then
    return 0
  elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Installing Garage and Redis from conda-forge into .tools"
    ! "$conda" create --quiet --yes --prefix "$PWD/.tools" --override-channels \
      --channel conda-forge garage redis-server >/dev/null || return 0
  fi
  echo "Nothing came from conda-forge. The tests that need Garage or Redis 7.2 run only with those on the PATH."
}

# The steps run side by side, unless the packages need a program that is missing.
case $debian in
  *python3* | *npm*)
    install_programs
    debian=''
    ;;
esac
trap wait EXIT
install_python_packages &
python_job=$!
install_javascript_packages &
javascript_job=$!
install_from_conda_forge &
conda_job=$!
install_programs
wait $conda_job
wait $python_job
wait $javascript_job
