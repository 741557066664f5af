package org.millrace.agent.launch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * How this host reaches the files of other hosts.
 *
 * @param copyCommand shell text, to which a source and a target are added as arguments; empty if all files are shared
 * @param sharedFolders these are the same on every host, so their files need no copy command
 * @param ownNames of this host, in lower case
 */
public record RemoteFiles(String copyCommand, List<String> sharedFolders, Set<String> ownNames) {
    public static final RemoteFiles ALL_SHARED = new RemoteFiles("", List.of(), Set.of());

    /** The absolute path itself if this host can open it, and else {@code HOST:PATH}. */
    String locate(String host, String path) {
        boolean isNear = copyCommand.isEmpty()
                || host.isEmpty()
                || ownNames.contains(host.toLowerCase(Locale.ROOT))
                || path.equals("/dev/null")
                || sharedFolders.stream().anyMatch(folder -> isWithin(path, folder));
        return isNear ? path : host + ":" + path;
    }

    static boolean isRemote(String location) {
        return !location.startsWith("/");
    }

    /** Paths stay text, so one that climbs out of the folder is followed by its words. */
    private static boolean isWithin(String path, String folder) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return ("/" + String.join("/", parts) + "/").startsWith(folder.endsWith("/") ? folder : folder + "/");
    }
}
