# snakemake all --profile profiles/slurm
# Every node must see the project, the cache folder and the Python environment at the same paths.
# Timed cells are never submitted: they run where Snakemake does, on the machine of the bench.
executor: slurm
jobs: 32
latency-wait: 60
# Most jobs are short, and the plugin would first look at them after 40 s.
slurm-init-seconds-before-status-checks: 5
# A build takes every core that Snakemake sees here, and a node may have fewer to give.
set-threads:
  firmware: 4
  esp32_firmware: 4
# If your cluster has no defaults for them:
# default-resources:
#   slurm_account: NAME
#   slurm_partition: NAME
# If it keeps no accounting database, or else Snakemake never sees a job end:
# slurm-status-command: squeue
