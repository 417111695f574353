# Usage: apple-tool.sh PORT PROGRAM ARGS. Hands its command line to apple-tools.ts, and ends as that says.
exec 3<>"/dev/tcp/127.0.0.1/$1"
shift
IFS= read -rd '' input
printf '%s\0' "$input" "$@" $'\1' >&3
for part in code stdout stderr; do IFS= read -rd '' "$part" <&3; done
printf '%s\n' "$stdout"
printf '%s' "$stderr" >&2
exit "$code"
