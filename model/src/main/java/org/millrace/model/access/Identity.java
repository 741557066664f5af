package org.millrace.model.access;

import java.util.List;

/**
 * Who is calling, as the gateway established it.
 *
 * @param groups the user's groups, the primary one first
 */
public record Identity(String user, String host, List<String> groups) {
    /** The primary group. */
    public String group() {
        return groups.isEmpty() ? user : groups.get(0);
    }

    @Override
    public String toString() {
        return user + "@" + host;
    }
}
