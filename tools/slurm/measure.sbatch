#!/usr/bin/env bash
# Measures every node of the job into FOLDER/<job id>, which all of them must share, and judges the
# results. The job ends with the exit code of `warpgauge check`.
#
#   sbatch --nodes=16 --gpus-per-node=8 measure.sbatch FOLDER [flags of warpgauge check]
#
# WARPGAUGE names the program, and WARPGAUGE_RUN_FLAGS replaces --quick; give a soak a longer --time.
# With WARPGAUGE_HISTORY=1 it judges all of FOLDER, so that earlier jobs show what has gone or declined.
#SBATCH --job-name=warpgauge
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --no-kill
#SBATCH --time=15
set -uo pipefail

if (($# == 0)); then
  echo "usage: sbatch --nodes=N measure.sbatch FOLDER [flags of warpgauge check]" >&2
  exit 2
fi
folder=$1/$SLURM_JOB_ID
judged=$folder
[[ ${WARPGAUGE_HISTORY:-0} == 0 ]] || judged=$1
shift
program=${WARPGAUGE:-warpgauge}
read -ra run_flags <<<"${WARPGAUGE_RUN_FLAGS---quick}"
mkdir -p "$folder" && scontrol show hostnames "$SLURM_JOB_NODELIST" >"$folder/hosts" || exit 2

end=$(SLURM_TIME_FORMAT=%s squeue --noheader "--jobs=$SLURM_JOB_ID" --format=%e)
minutes=0  # no limit
if [[ $end =~ ^[0-9]+$ ]]; then
  minutes=$(((end - $(date +%s)) / 60 - 4))
  ((minutes > 0)) || minutes=1
fi

# A node that fails or hangs must neither end the others nor use up the job's time. Each task gets
# all processors, so that it can bind itself near each GPU.
# shellcheck disable=SC2016  # the node's name is expanded on the node
srun --kill-on-bad-exit=0 --wait=0 --no-kill --whole --cpu-bind=none "--time=$minutes" \
  --output="$folder/%N.log" bash -c 'exec "$@" --host "$SLURMD_NODENAME"' - \
  "$program" run "${run_flags[@]}" -o "$folder"

exec "$program" check "$judged" --hosts "$folder/hosts" "$@"
