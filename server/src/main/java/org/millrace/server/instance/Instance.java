package org.millrace.server.instance;

import java.nio.file.Path;
import org.millrace.server.identity.LocalAccounts;

/**
 * One server process among those of a cluster.
 *
 * @param host the name by which the others know it
 * @param stores its own folder for local copies of state
 */
public record Instance(String host, int port, Path stores) {
    /** This machine's name, in the letters that an id may have. */
    public static String localHost() {
        return new LocalAccounts().host().replaceAll("[^\\w.-]", "-");
    }

    public String id() {
        return host + ":" + port;
    }

    /** In the letters that Kafka allows for a group's member. */
    public String memberName() {
        return host + "-" + port;
    }
}
