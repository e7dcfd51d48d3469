#!/usr/bin/env bash
# Splits a count over a Slurm job array, and merges the shards once all have succeeded.
#
#   examples/slurm.sh FOLDER SHARDS deals --hands 4x52 --suits 4x52 --backend gpu
#
# FOLDER and cardtally must be reachable from every node. The total ends up in FOLDER/total.json.
# Set SBATCH_PARTITION, SBATCH_GPUS or SBATCH_TIMELIMIT to suit the cluster. If shards run out of
# time, submit the same line again: each goes on from its checkpoint.
set -euo pipefail

if (($# < 3)); then
    echo "usage: $0 FOLDER SHARDS COMMAND [FLAGS...]" >&2
    exit 2
fi
folder=$1 shards=$2
shift 2
cardtally=$(realpath "$(command -v cardtally)")
mkdir -p "$folder"
folder=$(realpath "$folder")

array=$(sbatch --parsable --array="1-$shards" --output="$folder/%a.log" \
    /dev/stdin "$folder" "$shards" "$cardtally" "$@" <<'EOF'
#!/bin/sh
name=$1/$SLURM_ARRAY_TASK_ID shard=$SLURM_ARRAY_TASK_ID/$2
shift 2
exec "$@" --shard "$shard" --checkpoint "$name.checkpoint" --format json > "$name.shard"
EOF
)

sbatch --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --output="$folder/merge.log" \
    /dev/stdin "$folder" "$cardtally" <<'EOF'
#!/bin/sh
exec "$2" merge "$1"/*.shard --format json > "$1/total.json"
EOF
