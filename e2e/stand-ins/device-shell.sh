# Parses a command line as a device's shell does, and prints each command's words in place of running it.
for program in am appops cat cmd date dumpsys getprop input logcat monkey pidof pm rm screencap settings uiautomator wm; do
  eval "$program() { printf '%s\\0' $program \"\$@\"; printf '\\1'; }"
done
PATH=/nowhere
eval "$1"
