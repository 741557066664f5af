#!/bin/sh
# Two fast cores for an hour, or four slow ones for two hours with twice the licences.
# The site needs these resources:
#   qmgr -c 'create resource gen type=long,flag=h; set node n1 resources_available.gen=2'
#   qmgr -c 'create resource lic type=long,flag=q; set server resources_available.lic=4'
#PBS -N newer-nodes
#PBS -j oe
#PBS -l select=1:ncpus=2:gen>=3 || 1:ncpus=4:gen<3
#PBS -l job_wide=walltime=1:00:00+lic=2 || walltime=2:00:00+lic=4

echo "Simulating on $NCPUS cores of $(head -n 1 "$PBS_NODEFILE")"
