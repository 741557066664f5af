#!/bin/sh
# Gathers what runs into target/dist, which a checkout uses in place and the release is packed from.
#   stage.sh TOOLS_JAR [C_FLAG...]
# A daemon may be running from there, so a file is only ever replaced whole, and only if it has changed.
set -eu

tools_jar=$1
shift
dist=target/dist
mkdir -p $dist/lib $dist/libexec target/native

place() {
    if ! cmp -s "$1" "$3"; then
        install -m "$2" "$1" "$3.new"
        mv -f "$3.new" "$3"
    fi
}

${CC:-cc} -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wconversion "$@" -o target/native/millrace-relay src/main/c/*.c
place target/native/millrace-relay 755 $dist/libexec/millrace-relay
place ../agent/target/native/millrace-shepherd 755 $dist/libexec/millrace-shepherd
place src/main/sh/millrace-java 755 $dist/libexec/millrace-java

jars=$(echo "$tools_jar" && tr : '\n' <target/runtime.classpath)
echo "$jars" | while IFS= read -r jar; do
    place "$jar" 644 "$dist/lib/${jar##*/}"
done
for jar in "$dist"/lib/*; do
    case $jars in
    *"/${jar##*/}"*) ;;
    *) rm "$jar" ;;
    esac
done

# The release has the same commands as the checkout, linked to its own relay.
rm -rf $dist/release-links
mkdir $dist/release-links
for command in ../bin/*; do
    if [ -L "$command" ]; then ln -s ../libexec/millrace-relay "$dist/release-links/${command##*/}"; fi
done

touch $dist/built
