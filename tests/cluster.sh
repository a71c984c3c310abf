#!/usr/bin/env bash
# Runs the GNU parallel recipe of docs/batch.md, as it stands there, against two sshd workers on
# loopback. One worker is killed in the middle of its shard, and every result must still be there,
# once, and the same as from one run on one machine.
#
#   tests/cluster.sh OCR FOLDER    FOLDER/scans holds images, and a PDF of two pages for each shard
set -euo pipefail
ocr=$(realpath "$1")
manual=$(realpath "$(dirname "$0")/../docs/batch.md")
cd "$2"
work=$PWD

fail() {
    echo "cluster.sh: $*" >&2
    exit 1
}

await() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.1
    done
    fail "gave up waiting for: $* $(cat sshd*.log)"
}

# Stopped first, so that it starts no new children while we list them.
kill_tree() {
    kill -STOP "$1" 2>/dev/null || return 0
    for child in $(pgrep -P "$1"); do kill_tree "$child"; done
    kill -KILL "$1" 2>/dev/null || true
}

started=()
trap 'for pid in $(jobs -p); do kill_tree "$pid"; done' EXIT

# Worker 1 hangs on the second page of its first PDF, so that the kill comes in the middle of a
# shard, and of a file, on a machine of any speed.
mkdir bin1 bin2
ln -s "$ocr" bin1/ocr
ln -s "$ocr" bin2/ocr
cat >bin1/pdftoppm <<EOF
#!/bin/sh
case "\$*" in *"-f 2"*) touch "$work/stalled"; exec sleep 600 ;; esac
exec $(command -v pdftoppm) "\$@"
EOF
chmod +x bin1/pdftoppm

start_worker() {
    local port
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    cat >"sshd$1.conf" <<EOF
ListenAddress 127.0.0.1:$port
HostKey $work/host_key
AuthorizedKeysFile $work/user_key.pub
PasswordAuthentication no
KbdInteractiveAuthentication no
StrictModes no
PidFile none
ForceCommand PATH=$work/bin$1:\$PATH PARALLEL_HOME=$work/parallel sh -c "\$SSH_ORIGINAL_COMMAND"
EOF
    cat >>ssh.conf <<EOF
Host worker$1
    HostName 127.0.0.1
    Port $port
    HostKeyAlias worker
    IdentityFile $work/user_key
    IdentitiesOnly yes
    UserKnownHostsFile $work/known_hosts
    BatchMode yes
EOF
    /usr/sbin/sshd -D -e -f "$work/sshd$1.conf" 2>"sshd$1.log" &
    started[$1]=$!
    echo "worker$1" >>hosts
    await grep -qs listening "sshd$1.log"
}

[ "$(id -u)" != 0 ] || mkdir -p /run/sshd
ssh-keygen -q -t ed25519 -N '' -f host_key
ssh-keygen -q -t ed25519 -N '' -f user_key
echo "worker $(cat host_key.pub)" >known_hosts
start_worker 1
start_worker 2

shards=4
recipe=$(sed -n '/^seq .* | parallel/,/^```/p' "$manual" | grep -v '^```')
[ -n "$recipe" ] || fail "the manual has no recipe"
shards=$shards PARALLEL_HOME=$work/parallel PARALLEL_SSH="ssh -F $work/ssh.conf" bash -c "$recipe" &
job=$!

await test -e stalled
kill_tree "${started[1]}"
find text -name '*.txt' -printf '%p %i %T@\n' | sort >before
wait "$job" || fail "parallel failed: $(cat jobs.log)"

"$ocr" --out-dir expected scans
diff -r expected text || fail "the results differ from those of one machine"
[ "$(find text -type f | wc -l)" = "$(find scans -type f | wc -l)" ] || fail "results are missing"
redone=$(find text -type f -printf '%p %i %T@\n' | sort | comm -13 - before)
[ -z "$redone" ] || fail "read twice: $redone"
[ "$(awk 'NR > 1 && $7 == 0 { print $1 }' jobs.log | sort -n)" = "$(seq "$shards")" ] ||
    fail "not every shard ended well, once: $(cat jobs.log)"
echo "$(wc -l <before) results before the kill, $(find text -type f | wc -l) in the end, each once"
