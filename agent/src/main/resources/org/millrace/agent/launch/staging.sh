#!/bin/sh
# Copies a job's files in and out, and tidies up after it. It runs as the job's owner.
#
#   in  LIST FOLDER [SOURCE TARGET]...          copies, and adds what it made to the file LIST
#   out LIST FOLDER TMPDIR [SOURCE TARGET]...   moves, then removes what LIST names and empties TMPDIR
#
# Relative paths start at FOLDER. A source may hold wildcards.

# With no separator, an unquoted variable expands wildcards and is never split.
IFS=
direction=$1
list=$2
folder=$3
shift 3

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

stage() {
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
        if [ -e "$1" ]; then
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
