#!/bin/sh
set -e
# Only a container that belongs to a cluster has settings to take.
[ -z "${TUSKER_SETTINGS-}" ] || tusker container configure
exec "$@"
