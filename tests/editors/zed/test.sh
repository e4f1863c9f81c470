#!/usr/bin/env bash
# Opens a faulty template in Zed, and goes to the diagnostic: test.sh ZED_PREFIX WASM
#
# SCREENSHOT names a file for a picture of the window.
set -euo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
home=$SCRATCH/home extension=$SCRATCH/home/.local/share/zed/extensions/installed/cfnls
mkdir -p "$extension" "$home"/{.config/zed,bin,shop}
cp "$root/editors/zed/extension.toml" "$extension"
cp "$2" "$extension/extension.wasm"
cp "$CFNLS" "$home/bin/cfnls"
# Node.js would look for its OpenSSL configuration in the cache.
echo "export OPENSSL_CONF=/dev/null PATH=$home/bin:$SCRATCH/node/bin:/usr/bin:/bin" >"$home/.profile"
cp -r "$root/tests/editors/node_modules" "$home/bin"
# Only Zed's YAML server knows of `$schema`, and so finds the second mistake.
echo '{"properties": {"Description": {"maxLength": 1}}}' >"$home/shop/schema.json"
cat >"$home/shop/topic.yaml" <<'YAML'
# yaml-language-server: $schema=schema.json
Resources:
  Alerts:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: !Ref AWS::StackName
      TopicNme: alerts
Description: Shop
YAML
cat >"$home/.config/zed/settings.json" <<JSON
{
  "telemetry": { "diagnostics": false, "metrics": false },
  "auto_update": false,
  "auto_install_extensions": { "html": false },
  "languages": { "YAML": { "prettier": { "allowed": false } } },
  "disable_ai": true,
  "session": { "trust_all_worktrees": true },
  "lsp": {
    "yaml-language-server": {
      "binary": { "path": "$home/bin/node_modules/.bin/yaml-language-server", "arguments": ["--stdio"] },
      "settings": { "yaml": { "schemaStore": { "enable": false } } }
    }
  }
}
JSON
touch "$home/shop/notes.txt"

# Zed refuses to run as root, and `nobody` may not be able to reach root's cache.
lend() { cp -al "$1" "$2" 2>/dev/null || cp -aT "$1" "$2"; }
lend "$1" "$SCRATCH/zed"
lend "$(dirname "$(command -v node)")/.." "$SCRATCH/node"
as_user=()
if [ "$(id -u)" -eq 0 ]; then
  chmod 755 "$SCRATCH"
  chown -R nobody "$home"
  as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi

# wait_for COMMAND...
wait_for() {
  local end=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < end)) || { echo "timed out waiting for: $*" >&2 && return 1; }
    sleep 1
  done
}

started=()
finish() {
  local status=$?
  [ $status -eq 0 ] || tail -n 40 "$SCRATCH/zed.log" >&2 || true
  [ -z "${SCREENSHOT:-}" ] || import -window root "$SCREENSHOT" || true
  kill "${started[@]}" || true
  wait
}
trap finish EXIT

Xvfb -displayfd 3 -screen 0 1200x700x24 -nolisten tcp 3>"$SCRATCH/display" &
started+=($!)
wait_for test -s "$SCRATCH/display"
DISPLAY=:$(<"$SCRATCH/display")
export DISPLAY
HOME=$SCRATCH openbox >/dev/null 2>&1 &
started+=($!)
# Software Vulkan draws a black window, so Zed is made to take OpenGL.
env -i HOME="$home" DISPLAY="$DISPLAY" SHELL=/bin/bash PATH="$home/bin:$SCRATCH/node/bin:/usr/bin:/bin" \
  ZED_ALLOW_EMULATED_GPU=1 VK_ICD_FILENAMES=/nonexistent \
  "${as_user[@]}" "$SCRATCH/zed/lib/zed/zed-editor" "$home/shop" "$home/shop/notes.txt" >"$SCRATCH/zed.log" 2>&1 &
started+=($!)

is_open() { xdotool search --name "$1" >/dev/null; }
# A file that is named on the command line starts no server.
open_template() {
  xdotool key Escape ctrl+p sleep 1 type topic.yaml
  xdotool sleep 1 key Return sleep 1
  is_open topic.yaml
}
# The window is only pixels. But F8 moves the cursor if there is a diagnostic, and its line can be copied.
# reaches TEXT KEY...
reaches() {
  xdotool key ctrl+Home "${@:2}" sleep 1 key ctrl+c sleep 1
  xclip -out -selection clipboard 2>/dev/null | grep -q "$1"
}
wait_for is_open notes.txt
wait_for open_template
wait_for reaches TopicNme F8
echo 'ok: a diagnostic'
wait_for reaches Description F8 F8
echo "ok: Zed's YAML server runs too, and accepts the tags of functions"
