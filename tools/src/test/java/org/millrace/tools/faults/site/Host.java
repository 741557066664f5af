package org.millrace.tools.faults.site;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A machine of the test site: a network namespace on the suite's bridge, a host name and a small disk. */
public record Host(String name, String address, Path disk) {
    private static final String BRIDGE = "site";
    private static final String NETWORK = "10.0.0.";
    private static final String FILLER = "filler";

    /** Puts this process on the hosts' network, which has no way out. */
    static void makeNetwork() throws IOException, InterruptedException {
        ip("link set lo up");
        ip("link add name " + BRIDGE + " type bridge");
        ip("address add " + NETWORK + "1/24 dev " + BRIDGE);
        ip("link set " + BRIDGE + " up");
    }

    static Host make(String name, int number, Path folder) throws IOException, InterruptedException {
        Host host = new Host(name, NETWORK + number, Files.createDirectories(folder.resolve(name)));
        ip("netns add " + name);
        ip("link add name to-" + name + " type veth peer name eth0 netns " + name);
        ip("link set to-" + name + " master " + BRIDGE + " up");
        ip("-n " + name + " address add " + host.address + "/24 dev eth0");
        ip("-n " + name + " link set eth0 up");
        ip("-n " + name + " link set lo up");
        Programs.run("mount", "-t", "tmpfs", "-o", "size=512m,mode=755", name, host.disk.toString());
        return host;
    }

    private static String ip(String arguments) throws IOException, InterruptedException {
        return Programs.run(("ip " + arguments).split(" "));
    }

    /** A command line that runs the program on this host, with the process id of the whole. */
    List<String> command(List<String> program) {
        List<String> line = new ArrayList<>(List.of("ip", "netns", "exec", name, "unshare", "--uts"));
        line.addAll(List.of("sh", "-c", "hostname \"$0\" && exec \"$@\"", name));
        line.addAll(program);
        return line;
    }

    /** Drops packets without a word, as a broken switch does. */
    public void cutFrom(List<Host> others) throws IOException, InterruptedException {
        drop(others.stream().map(Host::address).collect(Collectors.joining(", ")));
    }

    public void isolate() throws IOException, InterruptedException {
        drop(NETWORK + "0/24");
    }

    private void drop(String addresses) throws IOException, InterruptedException {
        nft("""
                table ip cut {
                    chain in { type filter hook prerouting priority 0; iifname eth0 ip saddr { %1$s } drop; }
                    chain out { type filter hook postrouting priority 0; oifname eth0 ip daddr { %1$s } drop; }
                }
                """.formatted(addresses));
    }

    public void reconnect() throws IOException, InterruptedException {
        nft("delete table ip cut");
    }

    private void nft(String rules) throws IOException, InterruptedException {
        Programs.run("ip", "netns", "exec", name, "nft", rules);
    }

    /** As a power cut would, which also takes the jobs. */
    public void killEverything() throws IOException, InterruptedException {
        for (List<String> left = processes(); !left.isEmpty(); left = processes()) {
            left.forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly));
        }
    }

    private List<String> processes() throws IOException, InterruptedException {
        return ip("netns pids " + name).lines().toList();
    }

    public void wipeDisk() throws IOException, InterruptedException {
        Programs.run("find", disk.toString(), "-mindepth", "1", "-delete");
    }

    /** Takes what is free now. The caller repeats it, to take what is freed later. */
    public void fillDisk() throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(1 << 20);
        try (FileChannel filler =
                FileChannel.open(disk.resolve(FILLER), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            while (disk.toFile().getUsableSpace() > 0) {
                filler.write(zeros.clear());
            }
        } catch (IOException failure) {
            if (!String.valueOf(failure.getMessage()).contains("No space left")) {
                throw failure;
            }
        }
    }

    public void freeDisk() throws IOException {
        Files.delete(disk.resolve(FILLER));
    }

    @Override
    public String toString() {
        return name;
    }
}
