package org.millrace.server.instance;

import java.nio.file.Path;

/**
 * One server process among those of a cluster.
 *
 * @param host the name by which the others know it
 * @param stores its own folder for local copies of state
 */
public record Instance(String host, int port, Path stores) {
    public String id() {
        return host + ":" + port;
    }

    /** In the letters that Kafka allows for a group's member. */
    public String memberName() {
        return host + "-" + port;
    }
}
