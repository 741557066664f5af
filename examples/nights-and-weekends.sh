#!/bin/sh
# Makes a queue, batch, whose jobs start only at night, at weekends and on holidays. Then it declares today a holiday,
# and runs a job there. Run it as a manager, on a cluster that you are trying out.
set -eu

qmgr <<'END'
create time_window nights start=19700101T180000, duration=14:00:00, rrule="FREQ=DAILY"
create time_window weekends rrule="FREQ=WEEKLY;BYDAY=SA,SU"
create time_window off_hours include=nights,weekends
create policy in_order time_window=off_hours, strict_ordering=true
set sched default policy=in_order
create queue batch queue_type=execution, time_window=off_hours, enabled=true, started=true
END

qmgr -c "create time_window holiday start=$(date +%Y%m%d)T000000"
qmgr -c 'set time_window off_hours include += holiday'
qmgr -c 'list sched default active_policy'

# shellcheck disable=SC2016 # The job expands the variable.
job=$(echo 'echo "It ran in queue $PBS_QUEUE."' | qsub -q batch -N holiday -j oe -W block=true)
cat "holiday.o${job%%.*}"
