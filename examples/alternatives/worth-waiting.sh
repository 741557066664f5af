#!/bin/sh
# Waits up to half an hour for four CPUs, and from then on takes one as well.
#PBS -N worth-waiting
#PBS -j oe
#PBS -l select=1:ncpus=4 -l walltime=1:00:00
#PBS --OR -l select=1:ncpus=1 -l walltime=4:00:00 -l alt_wait=30:00

echo "Solving with $NCPUS threads"
