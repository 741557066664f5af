#!/bin/sh
# Eight MPI ranks on as few hosts as can be had now.
#PBS -N any-layout
#PBS -j oe
#PBS -l select=1:ncpus=8:mpiprocs=8 || 2:ncpus=4:mpiprocs=4 || 4:ncpus=2:mpiprocs=2
#PBS -l place=scatter,walltime=2:00:00

echo "Running $(wc -l <"$PBS_NODEFILE") ranks on $PBS_NUM_NODES hosts"
