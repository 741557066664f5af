#!/bin/sh
#PBS -l select=2:ncpus=2:mpiprocs=2 -l place=scatter -l wd -j oe
# Runs a program under MPICH, with its ranks as tasks of the job: qsub -F ./mpi_sum mpich.sh
exec mpiexec.mpich -launcher rsh -launcher-exec "$(command -v pbs_tmrsh)" -f "$PBS_NODEFILE" "$@"
