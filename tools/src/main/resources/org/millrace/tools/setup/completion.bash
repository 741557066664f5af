# shellcheck shell=bash
# Completes a PBS command's options, queues after -q, and job ids. Where it offers nothing, the shell offers files.
#   _millrace_pbs FLAGS OPTIONS_WITH_VALUES OPERANDS
_millrace_pbs() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offers='' offer
    if [[ " $2 " == *" $before "* ]]; then
        if [[ $before == -q ]]; then
            offers=$(PBS_REQUEST_TIMEOUT=2 qstat -Qf 2>/dev/null | sed -n 's/^Queue: //p')
        fi
    elif [[ $word == -* ]]; then
        offers=$(tr -s ' ' '\n' <<<"$1 $2")
    elif [[ $3 == jobs && $EUID == 0 ]]; then
        offers=$(PBS_REQUEST_TIMEOUT=2 qselect 2>/dev/null)
    elif [[ $3 == jobs ]]; then
        offers=$(PBS_REQUEST_TIMEOUT=2 qselect -u "$(id -un)" 2>/dev/null)
    fi
    COMPREPLY=()
    while IFS= read -r offer; do
        if [[ -n $offer && $offer == "$word"* ]]; then COMPREPLY+=("$offer"); fi
    done <<<"$offers"
}
