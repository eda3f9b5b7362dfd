#!/bin/sh
set -e
# Only a container that belongs to a cluster has settings to take.
[ -n "${TUSKER_SETTINGS-}" ] || exec "$@"
# A daemon runs under a keeper, through which `tusker chaos` kills and revives it.
case "$1 ${2-}" in
  'hdfs '*node | 'mapred '*tracker | 'mapred historyserver' | 'yarn '*manager) exec tusker container keep -- "$@" ;;
esac
tusker container configure
exec "$@"
