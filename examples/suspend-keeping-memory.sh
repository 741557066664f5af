#!/bin/sh
# Makes an express queue, urgent, and tells the server that a suspended job gives back only its CPUs. Then it fills the
# first node and shows which urgent jobs get in. Run it as a manager, on an idle cluster that you are trying out.
set -eu

qmgr <<'END'
set server restrict_res_to_release_on_suspend = ncpus
create queue urgent queue_type=execution, priority=200, enabled=true, started=true
END

node=$(pbsnodes -a | sed -n 1p)

available() {
    pbsnodes "$node" | sed -n "s/.*resources_available.$1 = //p"
}

submit() {
    qsub -o /dev/null -j oe "$@" -- /bin/sleep 300
}

# Waits up to a minute for a line of a job's status.
await() {
    for _ in $(seq 600); do
        if qstat -fw "$1" | grep -q "$2"; then
            return
        fi
        sleep 0.1
    done
    echo "Job $1 never showed '$2'." >&2
    exit 1
}

show() {
    qstat -fw "$1" | grep -E 'Job_Name|job_state|comment|resources_released'
}

long=$(submit -N long -l "select=1:vnode=$node:ncpus=$(available ncpus):mem=100mb")
await "$long" 'job_state = R'

echo "Suspending would free no memory, so an urgent job that needs all of it waits, and stops nobody:"
hungry=$(submit -N hungry -q urgent -l "select=1:vnode=$node:ncpus=1:mem=$(available mem)")
await "$hungry" 'comment = '
show "$hungry"
show "$long"
qdel "$hungry"

echo "One that needs only a CPU starts. The long job is suspended, and its memory is still assigned:"
quick=$(submit -N quick -q urgent -l "select=1:vnode=$node:ncpus=1")
await "$quick" 'job_state = R'
show "$long"
pbsnodes "$node" | grep -E 'resources_assigned.(mem|ncpus)'

echo "When the urgent job is gone, the long one goes on:"
qdel "$quick"
await "$long" 'job_state = R'
show "$long"
qdel "$long"
