package org.millrace.ifl.http;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The servers that a client may use.
 *
 * @param listed as {@code HOST:PORT}; if there are none, any will do
 */
public record ServerChoice(List<String> listed) {
    public static final String VARIABLE = "PBS_SERVER_INSTANCES";
    public static final ServerChoice ANY = new ServerChoice(List.of());

    public static ServerChoice in(Map<String, String> environment) {
        return parse(environment.get(VARIABLE));
    }

    public static ServerChoice parse(@Nullable String list) {
        return new ServerChoice(Stream.of(Objects.toString(list, "").split("[, ]"))
                .filter(item -> !item.isEmpty())
                .toList());
    }

    /** A server of this machine may also be named by the loopback address. */
    boolean admits(Door door) {
        if (listed.isEmpty() || door.instance().isEmpty()) {
            return true;
        }
        String port = door.instance().substring(door.instance().lastIndexOf(':'));
        return listed.stream()
                .anyMatch(item -> item.equalsIgnoreCase(door.instance())
                        || (door.socket() != null
                                && List.of("localhost" + port, "127.0.0.1" + port)
                                        .contains(item)));
    }

    @Override
    public String toString() {
        return String.join(",", listed);
    }
}
