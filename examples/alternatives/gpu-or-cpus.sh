#!/bin/sh
# A GPU for an hour if one is free, else CPUs for six hours.
#PBS -N gpu-or-cpus
#PBS -j oe
#PBS -l select=1:ncpus=1:ngpus=1 -l walltime=1:00:00
#PBS --OR -l select=1:ncpus=4 -l walltime=6:00:00
#PBS --ALL -l place=pack

case $PBS_ALTERNATIVE in
1) echo "Training on GPU $CUDA_VISIBLE_DEVICES" ;;
2) echo "Training on $NCPUS CPUs" ;;
esac
