#!/bin/sh
# Turns fresh namespaces into a host that has what the deployment page asks for, and lives until its input ends.
#   host.sh NAME KEYS TARBALL JAVA_HOME
set -eu

hostname "$1"
ip link set lo up
mount -t tmpfs -o mode=755 none /run
mkdir /run/java /run/given /run/sshd
mount --bind "$4" /run/java
cp "$2"/* "$3" /run/given
for folder in /etc /var/lib; do
    mkdir -p "/run/changes$folder" "/run/work$folder"
    mount -t overlay -o "lowerdir=$folder,upperdir=/run/changes$folder,workdir=/run/work$folder" none $folder
done
for folder in /opt /home /root /var/log /etc/ssh /etc/profile.d /usr/local/share; do
    mount -t tmpfs -o mode=755 none $folder
done
mount -t tmpfs -o mode=1777 none /tmp
for folder in /etc/millrace /var/lib/millrace; do
    if [ -d $folder ]; then mount -t tmpfs -o mode=755 none $folder; fi
done
cd /run/given

printf '127.0.0.1 localhost\n192.0.2.1 head alias\n192.0.2.2 n1\n' >/etc/hosts
echo 'nameserver 127.0.0.1' >/etc/resolv.conf
echo 'export JAVA_HOME=/run/java' >/etc/profile.d/java.sh
mv millrace-*.tar.gz /root

id alice >/dev/null 2>&1 || useradd alice
usermod -p '*' -s /bin/bash -d /home/alice alice >/dev/null
usermod -p '*' root >/dev/null
for user in root alice; do
    keys=$(getent passwd $user | cut -d: -f6)/.ssh
    mkdir -p "$keys"
    install -m 600 $user "$keys/id_ed25519"
    cp $user.pub "$keys/authorized_keys"
    chown -R $user "${keys%/*}"
done
install -m 600 host /etc/ssh/key
echo "head,n1 $(cat host.pub)" >/etc/ssh/ssh_known_hosts
printf 'HostKey /etc/ssh/key\nSubsystem sftp internal-sftp\n' >/etc/ssh/sshd_config
/usr/sbin/sshd

echo ready
read -r _
