#!/bin/sh
# Submits a job over REST, waits for its end, and exits with the job's status. Needs curl and jq.
#
#   examples/submit_and_wait.sh [SCRIPT]
#
# It uses this machine's cluster, unless MILLRACE_URL and MILLRACE_TOKEN name another.
set -eu

url=${MILLRACE_URL:-$(millrace status --json | jq -r .url)}
token=${MILLRACE_TOKEN:-$(millrace token)}

# api PATH [CURL OPTION...] prints the answer, or the problem on standard error.
api() {
    path=$1
    shift
    # The token goes through a descriptor, since any user can read a command line.
    if answer=$(curl --silent --show-error --fail-with-body --globoff --header @/dev/fd/3 "$@" "$url/api/v1/$path" 3<<HEADER
Authorization: Bearer $token
HEADER
    ); then
        printf '%s\n' "$answer"
    else
        printf '%s\n' "$answer" >&2
        return 1
    fi
}

if [ $# -gt 0 ]; then
    script=$(jq --raw-input --slurp . <"$1")
else
    script='"echo Hello from REST"'
fi

# With a key, a request whose answer was lost can be sent again without making a second job.
submitted=$(printf '%s' "$script" |
    jq --arg folder "$PWD" '{script: ., attributes: {Variable_List: {PBS_O_WORKDIR: $folder}}}' |
    api jobs --header "Idempotency-Key: $(cat /proc/sys/kernel/random/uuid)" \
        --header 'Content-Type: application/json' --data-binary @-)
id=$(printf '%s' "$submitted" | jq -r .id)
echo "submitted $id"

state=
until [ "$state" = F ]; do
    job=$(api "jobs/$id?wait=F&timeout=60")
    state=$(printf '%s' "$job" | jq -r .attributes.job_state)
done

# A job that was deleted before it ran has no exit status.
status=$(printf '%s' "$job" | jq -r '.attributes.Exit_status // 1')
echo "$id finished with status $status"
[ "$status" -ge 0 ] && [ "$status" -le 255 ] || status=1
exit "$status"
