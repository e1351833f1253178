#!/usr/bin/env bash
# Tests `sweep --slurm` against a real one-node Slurm. Run it as `./dev slurm`, which gives it a network and a
# process table of its own: these daemons trust everyone, so nobody else may reach them, and none outlives it.
set -euo pipefail
(($$ == 1)) || { echo "run this as ./dev slurm" >&2; exit 2; }

program=$(realpath "$1")
home=$(mktemp -d)
daemons=()
finish() {
  local status=$?
  ((status == 0)) || tail -n 20 "$home"/*.log >&2
  kill "${daemons[@]}" 2>/dev/null && wait
  rm -rf "$home"
}
trap finish EXIT
fail() {
  echo "slurm: FAILED: $1" >&2
  exit 1
}

# Slurm resolves names only where there is an address besides 127.0.0.1.
ip link set lo up
ip address add 127.0.0.2/8 dev lo
hostname localhost

export SLURM_CONF=$home/slurm.conf
mkdir "$home/state" "$home/spool"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=closed Nodes=localhost Default=YES State=INACTIVE
PartitionName=open Nodes=localhost
END
for daemon in slurmctld slurmd; do
  /usr/sbin/$daemon -D >"$home/$daemon.log" 2>&1 &
  daemons+=($!)
done
until [[ $(sinfo --noheader --partition=open --format=%t 2>/dev/null) == idle ]]; do
  ((SECONDS < 30)) || fail "the node did not come up"
  sleep 0.2
done

# Names and values that a careless job script would split or run.
work="$home/it's 100%j \$(touch ran)"
mkdir "$work"
cd "$work"
cat >"a b.yaml" <<'END'
params: {calls: 1, time: 10ms}
queues: {q: {}}
producers: {p: {to: q, rate: 50/s, count: 200}}
consumers: {c: {from: q, max_concurrent_calls: $calls, processing: $time}}
END
# shellcheck disable=SC2016
words='description="it'\''s `touch ran`; $$(touch ran)"'
sweep() {
  timeout 120 "$program" sweep "a b.yaml" --vary calls=1,4 --vary 'time={uniform: [1ms, 30ms]},5ms' \
    --set "$words" --replications 3 "$@"
}
# expect CODE COMMAND...
expect() {
  local code=0
  "${@:2}" >"$home/sweep.log" 2>&1 || code=$?
  ((code == $1)) || fail "exit $code, not $1, from: ${*:2}"
}
jobs_known() { squeue --noheader --states=all --array --format=%k | grep -cFx 'two words; $(touch ran)'; }

expect 0 sweep --out here

echo "slurm: a job that sbatch refuses is an error"
expect 3 sweep --out "out %A" --slurm
grep -q 'submitted no job' "$home/sweep.log" || fail "the refusal is not reported"
[[ ! -e "out %A/results.csv" ]] || fail "there is a table, though nothing ran"

echo "slurm: an array finishes a part-done sweep, with the same table"
expect 0 sweep --out "out %A" --shard 1/4
options=(--slurm --sbatch=--partition=open '--sbatch=--comment=two words; $(touch ran)')
expect 0 sweep --out "out %A" "${options[@]}" --tasks 3
cmp here/results.csv "out %A/results.csv" || fail "the tables differ"
grep -q '9 new, 3 reused' "$home/sweep.log" || fail "stored runs were not reused"
(($(jobs_known) == 3)) || fail "Slurm did not get three tasks with the user's comment"
(($(cat "out %A"/runs/slurm-*.log | grep -c '^Runs: ') == 3)) || fail "each task should leave a log"
[[ -z $(find "$home" -name ran) ]] || fail "a word was run as a command"

echo "slurm: a finished sweep submits nothing"
expect 0 sweep --out "out %A" "${options[@]}"
(($(jobs_known) == 3)) || fail "there is a second job"

echo "slurm: a run that fails in a task is reported as it is here"
failing=(timeout 120 "$program" sweep "a b.yaml" --set duration=1s --set producers.p.count=null
  --vary producers.p.rate=5/s,max)
expect 3 "${failing[@]}" --out failing-here
expect 3 "${failing[@]}" --out failing "${options[@]}"
cmp failing-here/results.csv failing/results.csv || fail "the tables differ"

echo "slurm: a waiting job is named, and its runs count as failed once it is cancelled"
: >"$home/sweep.log"
expect 3 sweep --out cancelled "${options[@]}" --sbatch=--hold &
until job=$(grep -oP 'scancel \K[0-9]+' "$home/sweep.log"); do
  kill -0 $! || fail "the job was never named"
  sleep 0.2
done
scancel "$job"
wait $!
grep -q '12 of 12 runs failed' "$home/sweep.log" || fail "the missing runs are not reported"

echo "slurm: passed in ${SECONDS}s"
