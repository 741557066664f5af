#!/bin/sh
#PBS -l select=2:ncpus=2:mpiprocs=2 -l place=scatter -l wd -j oe
# Runs a program under Open MPI 4, with its ranks as tasks of the job: qsub -F ./mpi_sum openmpi.sh
exec mpiexec.openmpi --mca plm rsh --mca plm_rsh_agent pbs_tmrsh --mca plm_rsh_no_tree_spawn 1 --bind-to none \
    --hostfile "$PBS_NODEFILE" "$@"
