# Builds a sandbox around the folder $root and becomes its first process. It starts as root of a new user namespace, and
# prints the first process's id on the host once all is ready.
#
# Paths are relative, because the user that this runs as may be unable to reach the cache from /. The worker defines
# root, hosts, name, shm_bytes, tools_folder, and the lists host_folders, host_mounts, masks, namespaces and keeper.
set -e

mount() { command mount --no-canonicalize --no-mtab "$@"; }
read_only() { mount -o remount,bind,ro,nosuid,nodev "$1"; }

for folder in "${host_folders[@]}"; do mount --rbind "$folder" "$root$folder"; done
# A mount that this user cannot reach cannot be written to either.
for folder in "${host_folders[@]}" "${host_mounts[@]}"; do [[ ! -e $root$folder ]] || read_only "$root$folder"; done
mount --bind tools "$root$tools_folder"
read_only "$root$tools_folder"
[[ -L /etc/hosts || ! -f /etc/hosts ]] || mount --bind "$hosts" "$root/etc/hosts"
for path in "${masks[@]}"; do
  if [[ -d $root$path ]]; then
    mount -t tmpfs -o ro,mode=755 none "$root$path"
  elif [[ -e $root$path ]]; then
    mount --bind /dev/null "$root$path"
  fi
done

mount -t tmpfs -o "mode=755,nosuid,size=$shm_bytes" none "$root/dev"
mkdir -m 1777 "$root"/dev/{shm,pts}
for node in null zero full random urandom tty; do
  : >"$root/dev/$node"
  mount --bind "/dev/$node" "$root/dev/$node"
done
mount -t devpts -o newinstance,ptmxmode=666 none "$root/dev/pts"
ln -s /proc/self/fd pts/ptmx "$root/dev"
ln -s fd/0 "$root/dev/stdin"
ln -s fd/1 "$root/dev/stdout"
ln -s fd/2 "$root/dev/stderr"

enter() {
  set -e
  read -r pid _ </proc/self/stat
  if [[ ${namespaces[*]} == *--net* ]]; then
    # Without iproute2, the same request (SIOCSIFFLAGS) goes through Perl.
    ip link set lo up 2>/dev/null || perl -e 'socket(S, 2, 2, 0); ioctl(S, 0x8914, $_ = pack "a16 s x22", "lo", 1) or die $!'
  fi
  hostname "$name"
  mount --rbind "$root" "$root"
  mount -t proc none "$root/proc"
  cd -P "$root"
  pivot_root . .
  umount --no-canonicalize --no-mtab --lazy .
  cd /
  unset OLDPWD
  echo "$pid"
  exec "${keeper[@]}" >/dev/null 2>&1
}

# A second user namespace inherits the mounts above as locked: nothing inside can lift a mask or make /usr writable.
exec unshare --user --map-root-user --mount "${namespaces[@]}" --fork --kill-child \
  bash --norc -c "$(declare -p root name namespaces keeper; declare -f mount enter); enter"
