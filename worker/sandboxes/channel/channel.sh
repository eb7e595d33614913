# The sandbox's end of the command channel: one long-lived bash that runs one script at a time.
#
#   Requests: "run CAP LENGTH\nSCRIPT", "kill PID\n", "trim CAP\n"
#   Replies:  "ready\n" once; then for each run "started PID\n", and "done CODE SIZE\nOUTPUT" or "unwritable\n"
#
# OUTPUT is all SIZE bytes, or past CAP the first and last CAP/2. It is gathered in an unlinked file (descriptors 4 and 5)
# through a pipe (6) and a cat whose end shows on 7. The usual command costs two processes, its own and that cat. Killing
# takes none, so it works when the sandbox has run out of them. A CAP of 0 asks for a silent test, run in this shell.

image_path=$PATH image_locale=${LC_ALL-}
PATH=/usr/bin:/bin:$PATH LC_ALL=C
umask 022
hash cat head tail rm || exit

# A command calls this to get the image's environment back, and to be the first to go when memory runs out.
become_command() {
  PATH=$image_path LC_ALL=$image_locale
  [[ $LC_ALL ]] || unset LC_ALL
  echo 1000 2>/dev/null >/proc/self/oom_score_adj
}

now() {
  if [[ $EPOCHREALTIME ]]; then echo "$EPOCHREALTIME"; else date +%s.%N; fi
}

# Sets state, parent and group. The name before them may hold anything.
read_process() {
  local line
  read -r line <"/proc/$1/stat" || return
  set -- ${line##*) }
  state=$1 parent=$2 group=$3
}

read_size() {
  read -r _ size <"/proc/$$/fdinfo/5"
}

# Children can leave the process group, as those of `timeout` do. All are stopped first, so that none slips away.
kill_command() {
  local doomed=([$1]=1) grew=1 pid
  kill -STOP -- "-$1"
  while ((grew)); do
    grew=0
    for pid in /proc/[0-9]*; do
      pid=${pid#/proc/}
      [[ ! ${doomed[pid]} ]] && read_process "$pid" && [[ ${doomed[parent]}${doomed[group]} ]] || continue
      kill -STOP "$pid"
      doomed[pid]=1 grew=1
    done
  done
  kill -KILL -- "-$1" "${!doomed[@]}"
}

# Gives the disk back for the middle of a long output.
trim_output() {
  read_size && ((size - trimmed > $1 + 8000000)) || return
  fallocate --punch-hole --offset "$1" --length $((size - 2 * $1)) "/proc/$$/fd/4"
  trimmed=$size
}

# Runs beside the main loop, so that it can act while a command is under way.
read_requests() {
  while read -r verb number length; do
    case $verb in
      run) trimmed=0 && read -r -N "$length" script && printf '%s %s\n%s' "$number" "$length" "$script" ;;
      kill) kill_command "$number" ;;
      trim) trim_output "$number" ;;
    esac
  done
}

# A background process still holds the pipe. Once what was written so far is in the file, the rest goes nowhere.
release_pipe() {
  read_size
  local past_any_pipe=$((size + 2000000))
  while read_process "$drainer" && [[ $state == [RD] ]] && read_size && ((size < past_any_pipe)); do
    read -r -t 0.02 -u 7
  done
  { cat <&6 >/dev/null 4>&- 5>&- 6<&- 7<&- & } 6<"/proc/$drainer/fd/0"
  kill -KILL "$drainer"
}

send_output() {
  local text=
  read_size
  echo "done $code $size"
  if ((size > cap)); then
    head -c $((cap / 2)) /dev/fd/4 && tail -c $((cap / 2)) /dev/fd/4
  elif ((size > 0)); then
    # `read` drops NUL bytes, which shows in the length.
    ((size <= 32768)) && read -r -N "$size" text </dev/fd/4
    if ((${#text} == size)); then printf %s "$text"; else head -c "$size" /dev/fd/4; fi
  fi
}

for folder in /tmp /dev/shm ''; do
  file=$folder/.$$$RANDOM$RANDOM
  set -C && exec 4>"$file" && set +C && rm -f "$file" && break
done
[[ -e /dev/fd/4 ]] || exit
exec 2>/dev/null
exec < <(read_requests)
echo ready

while read -r cap length && read -r -N "$length" script; do
  if ((cap == 0)); then
    eval "$script"
    printf 'started %s\ndone %s 0\n' $$ $?
    continue
  fi
  exec 5>/dev/fd/4
  coproc drain { exec cat 3>&1 >&5; }
  drainer=$! to_drain=${drain[1]} from_drain=${drain[0]}
  exec 6>&"$to_drain" 7<&"$from_drain" {to_drain}>&- {from_drain}<&-
  set -m
  {
    echo "started $BASHPID"
    exec </dev/null >&6 2>&1 4>&- 5>&- 6>&- 7<&-
    eval "$script"
  } &
  set +m
  exec 6>&-
  wait $!
  code=$?
  read -r -t 0.02 -u 7
  (($? > 128)) && release_pipe
  wait "$drainer"
  if (($? == 1)); then echo unwritable; else send_output || exit; fi
done
