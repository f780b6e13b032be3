# shellcheck shell=bash
# Sourced by the scripts that run many checks, after provision.sh. Every step runs, even if an earlier one fails.

step_log=$(mktemp)
trap 'rm -f "$step_log"' EXIT
passes=() failures=()

# step NAME COMMAND...
step() {
  local name=$1 start=$SECONDS
  shift
  say "$name"
  if "$@" 2>&1 | tee "$step_log"; then
    passes+=("PASS: $name ($((SECONDS - start)) s)")
  else
    failures+=("FAIL: $name ($((SECONDS - start)) s)" "$(tail -n 20 "$step_log" | sed 's/^/    /')")
  fi
}

# Lists the results, each failure with the end of its output. Fails if any step did.
report_steps() {
  printf '%s\n' "${passes[@]}" "${failures[@]}"
  ((${#failures[@]} == 0))
}
