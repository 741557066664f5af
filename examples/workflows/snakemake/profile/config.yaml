cluster: "qsub -l select=1:ncpus={threads} -j oe -o logs/"
cluster-status: "job-status"
cluster-cancel: "qdel"
jobs: 10
