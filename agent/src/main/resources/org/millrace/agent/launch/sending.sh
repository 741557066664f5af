#!/bin/sh
# Copies one of a job's output streams to another host. It runs as the job's owner.
#
#   COPY_COMMAND TMPDIR FILE NAME HOST:PATH [STDOUT STDERR]
#
# If PATH is a folder, the file is called NAME there. The last two are given if both streams have the same PATH.

copy_command=$1
file=$3
name=$4
target=$5

send() {
    sh -c "$copy_command"' "$@"' copy-command "$1" "$2"
}

chmod u+rwx "$2"
outbox=$(mktemp -d "$2/out.XXXXXX") || exit
trap 'rm -rf "$outbox"' EXIT
# The copy is to have the mode that the job's umask gives, and the spool's own file must stay private.
{ [ "$(umask)" = 0077 ] && ln "$file" "$outbox/$name" 2>/dev/null; } || cat "$file" >"$outbox/$name" || exit

if [ $# -gt 5 ]; then
    send "$outbox/$name" "$target/$name" 2>/dev/null && exit
    rm "$outbox/$name" && cat "$6" "$7" >"$outbox/$name" || exit
fi
send "$outbox/$name" "$target"
