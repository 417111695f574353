#!/bin/sh
# Runs a command in the new network namespace that unshare made, with its loopback device up.
ip link set lo up && exec "$@"
