#!/bin/sh
# Copies a job's files in and out, and tidies up after it. It runs as the job's owner.
#
#   in  COPY_COMMAND LIST FOLDER [SOURCE TARGET]...          copies, and adds what it made to the file LIST
#   out COPY_COMMAND LIST FOLDER TMPDIR [SOURCE TARGET]...   moves, then removes what LIST names and empties TMPDIR
#
# Relative paths start at FOLDER. A source may hold wildcards. A source of "in" or a target of "out" is either
# absolute or HOST:PATH, which only the copy command can reach.

# With no separator, an unquoted variable expands wildcards and is never split.
IFS=
direction=$1
copy_command=$2
list=$3
folder=$4
shift 4

copy_between_hosts() {
    sh -c "$copy_command"' "$@"' copy-command "$1" "$2"
}

is_remote() {
    [ "${1#/}" = "$1" ]
}

# Only a path that begins with a slash cannot be taken for an option or a host.
absolute() {
    if is_remote "$1"; then path=$PWD/$1; else path=$1; fi
}

# To some copy commands, a final slash means a folder's content.
trim() {
    path=$1
    while [ "${path%/}" != "$path" ] && [ "${path%:/}" = "$path" ] && [ "$path" != / ]; do path=${path%/}; done
}

# Sets $made to the copy, or to nothing if the source is already in place.
copy() {
    made=$2
    case $2 in
    */) mkdir -p -- "$2" || return 1 ;;
    *) mkdir -p -- "$(dirname -- "$2")" || return 1 ;;
    esac
    if [ -d "$2" ]; then
        made=${2%/}/$(basename -- "$1")
    fi
    # shellcheck disable=SC3013 # Every sh on Linux has -ef.
    if [ "$1" -ef "$made" ] || [ "$1" -ef "$2" ]; then
        made=
        return 0
    fi
    merged=$([ -d "$made" ] && echo yes)
    cp -RHp -- "$1" "$2"
}

# By way of a folder beside the target, since only that shows which files a wildcard has brought.
fetch() {
    absolute "$2"
    target=$path
    case $target in
    */) mkdir -p -- "$target" || return 1 ;;
    esac
    if [ -d "$target" ]; then beside=$target; else beside=${target%/*}/; fi
    mkdir -p -- "$beside" && inbox=$(mktemp -d "$beside/.stagein.XXXXXX") || return 1
    printf '%s\0' "$inbox" >>"$list"
    trim "$1"
    copy_between_hosts "$path" "$inbox/" && unpack
    fetched=$?
    rm -rf -- "$inbox"
    return $fetched
}

# What was there before is never listed for removal: it may be the source itself, on a shared file system.
unpack() {
    for file in "$inbox"/* "$inbox"/.[!.]* "$inbox"/..?*; do
        [ -e "$file" ] || [ -L "$file" ] || continue
        made=$target
        if [ -d "$target" ]; then made=${target%/}/${file##*/}; fi
        if [ -e "$made" ]; then
            cp -RpT -- "$file" "$made" || return 1
        else
            mv -T -- "$file" "$made" && printf '%s\0' "$made" >>"$list" || return 1
        fi
    done
}

send() {
    absolute "$1"
    trim "$path"
    there=${2#*:}
    # If the hosts do share this file, a copy onto itself could empty it, and removing it would lose it.
    # shellcheck disable=SC3013
    if [ "$path" -ef "$there" ] || [ "$path" -ef "$there/${path##*/}" ]; then
        chmod u+rwx "$temporary" && outbox=$(mktemp -d "$temporary/out.XXXXXX") || return 1
        cp -RHp -- "$path" "$outbox/" && copy_between_hosts "$outbox/${path##*/}" "$2"
        return
    fi
    copy_between_hosts "$path" "$2" || return 1
    # shellcheck disable=SC3013
    [ "$path" -ef "$folder" ] || rm -rf -- "$path" 2>/dev/null
    return 0
}

stage() {
    if [ "$direction" = out ] && is_remote "$2"; then
        send "$1" "$2"
        return
    fi
    copy "$1" "$2" || return 1
    if [ -z "$made" ]; then
        return 0
    fi
    # A folder that was there before the job holds more than the job's files, so it stays.
    if [ "$direction" = in ]; then
        [ -n "$merged" ] || printf '%s\0' "$made" >>"$list"
    else
        # shellcheck disable=SC3013
        [ "$1" -ef "$folder" ] || rm -rf -- "$1" 2>/dev/null
    fi
    return 0
}

stage_all() {
    failed=0
    while [ $# -gt 0 ]; do
        if [ "$direction" = in ] && is_remote "$1"; then
            fetch "$1" "$2" || failed=1
        elif [ -e "$1" ]; then
            stage "$1" "$2" || failed=1
        else
            for source in $1; do
                stage "$source" "$2" || failed=1
            done
        fi
        shift 2
    done
    return $failed
}

if [ "$direction" = in ]; then
    cd -- "$folder" && stage_all "$@"
    exit
fi

temporary=$1
shift
status=0
if cd -- "$folder" 2>/dev/null; then
    stage_all "$@" || status=1
    # After a failure, a file that was staged in may hold the only copy of a result.
    if [ $status = 0 ] && [ -s "$list" ]; then
        xargs -0 rm -rf -- <"$list" 2>/dev/null
    fi
elif [ $# -gt 0 ]; then
    echo "cannot enter $folder" >&2
    status=1
fi
chmod u+rwx "$temporary" 2>/dev/null
find "$temporary" -xdev -type d ! -perm -700 -exec chmod u+rwx {} \; 2>/dev/null
find "$temporary" -xdev -mindepth 1 -delete 2>/dev/null
exit $status
