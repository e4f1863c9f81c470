#!/usr/bin/env bash
# Sets Helix up as the README says, types into it through tmux, and reads its screen.
set -euo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
export HOME=$SCRATCH XDG_CONFIG_HOME=$SCRATCH/config XDG_CACHE_HOME=$SCRATCH/cache LANG=C.UTF-8 COLORTERM=truecolor
config=$XDG_CONFIG_HOME/helix folder="$SCRATCH/shop [1]"
mkdir -p "$config/runtime/queries" "$config/themes" "$folder" "$SCRATCH/bin"
cat "$root/editors/helix/languages.toml" >>"$config/languages.toml"
cp -r "$root/grammar/queries/yaml" "$config/runtime/queries/cloudformation"
ln -s "$CFNLS" "$SCRATCH/bin/cfnls"
PATH=$SCRATCH/bin:$PATH

# Only functions are red, and only keywords green.
printf '"function.builtin" = "#ff0000"\nkeyword = "#00ff00"\n"ui.selection" = { bg = "#000080" }\n' >"$config/themes/test.toml"
printf 'theme = "test"\n[editor]\nauto-completion = false\n' >"$config/config.toml"

cd "$folder"
cat >topic.yaml <<'YAML'
Resources:
  Alerts:
    Type: AWS::SNS::Topic
    Properties:
      TopicNme: !Ref AWS::StackName
YAML
printf 'name:     one\nname: two\n' >other.yaml
printf '{"Resources": {"Jobs": {"Type": "AWS::SQS::Queu"}}}\n' >queue.json
cp "$root/tests/editors/inline.cfn.yaml" .

terminal() { tmux -S "$SCRATCH/tmux" -f /dev/null "$@"; }
press() { terminal send-keys "$@"; }
shows() { terminal capture-pane -p "${@:2}" | grep -E -- "$1" >/dev/null; }

# wait_for COMMAND...
wait_for() {
  local end=$((SECONDS + 90))
  until "$@"; do
    if ((SECONDS > end)); then
      terminal capture-pane -p >&2
      echo "timed out waiting for: $*" >&2
      return 1
    fi
    sleep 0.1
  done
}

# Goes to the first diagnostic, which Helix then spells out.
finds() { press '[D' && shows "$1"; }

open() {
  press ":open $1" Enter
  wait_for shows "NOR .* $1"
}

terminal new-session -d -x 160 -y 50 hx topic.yaml
trap 'terminal kill-server' EXIT

wait_for finds 'has no property'
echo 'ok: a diagnostic'

press Space a
wait_for shows 'Change to'
press Enter
wait_for shows 'TopicName: !Ref'
press :write Enter
wait_for grep -q 'TopicName: !Ref' topic.yaml
echo 'ok: a quick fix'

press ge o DisplayN C-x
wait_for shows DisplayName
press Tab Enter
wait_for shows 'DisplayName:'
press Shop Escape
wait_for shows 'NOR '
press :write Enter
wait_for grep -qx '      DisplayName: Shop' topic.yaml
echo 'ok: a completion'

open other.yaml
wait_for finds 'keys must be unique'
press xd :format Enter
wait_for shows 'name: one'
echo 'ok: the YAML server still checks and formats other files'

# That server has seen the template too, and would have flagged `!Ref`.
open topic.yaml
is_clean() { ! shows 'NOR .*● '; }
wait_for is_clean
echo 'ok: it accepts the tags of functions'

open queue.json
wait_for shows 'NOR .*● '
echo 'ok: a diagnostic in JSON'

open inline.cfn.yaml
for word in '!Ref' '!Sub' 'Fn::Base64'; do wait_for shows "255;0;0m$word" -e; done
for word in def async until; do wait_for shows "0;255;0m$word" -e; done
echo 'ok: functions are highlighted, and so are Python, JavaScript and shell'
