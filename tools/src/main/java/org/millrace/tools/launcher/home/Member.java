package org.millrace.tools.launcher.home;

import java.util.Locale;

/**
 * One process of a cluster on this machine.
 *
 * @param name a server's number from 1, or an agent's node; else empty
 */
public record Member(Part part, String name) {
    public static final Member WHOLE = new Member(Part.WHOLE, "");
    public static final Member BROKER = new Member(Part.BROKER, "");

    public enum Part {
        /** A server with, if there are any, the embedded broker and the local nodes' agents. */
        WHOLE,
        BROKER,
        SERVER,
        AGENT
    }

    public static Member server(int number) {
        return new Member(Part.SERVER, Integer.toString(number));
    }

    public static Member agent(String node) {
        return new Member(Part.AGENT, node);
    }

    /** The one process of a cluster that is not split is its first server. */
    public int serverNumber() {
        return part == Part.WHOLE ? 1 : Integer.parseInt(name);
    }

    /** Names its files. */
    @Override
    public String toString() {
        String role = part.name().toLowerCase(Locale.ROOT);
        return part == Part.WHOLE ? "millrace" : role + (name.isEmpty() ? "" : "-" + name);
    }
}
