#!/bin/busybox sh
# shellcheck shell=dash disable=SC2154 # The kernel's command line sets $address.
set -e
export PATH=/usr/sbin:/usr/bin:/sbin:/bin:/applets HOME=/work
/bin/busybox mkdir -p /applets /proc /sys /dev /tmp /work
/bin/busybox --install -s /applets
ln -s busybox /bin/sh
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
ln -s /proc/self/fd /dev/fd
printf 'root:x:0:0::/work:/bin/sh\nuser:x:1000:1000::/work:/bin/sh\n' >/etc/passwd
for module in /modules/*.ko; do insmod "$module"; done
ip link set lo up
ip address add "$address/24" dev eth0
ip link set eth0 up
until [ "$(cat /sys/class/net/eth0/carrier)" = 1 ]; do sleep 0.1; done
# From here on the serial port is the agent's alone.
dmesg -n 1
cd /work
/agent
