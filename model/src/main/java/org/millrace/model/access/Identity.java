package org.millrace.model.access;

import java.util.List;
import org.millrace.model.request.Recurring;

/**
 * Who is calling, as the gateway established it.
 *
 * @param groups the user's groups, the primary one first
 */
@Recurring
public record Identity(String user, String host, List<String> groups) {
    /** Not a number, since the system would take that for the account with this uid, which may be root. */
    public static boolean isUserName(String text) {
        return text.matches("(?!\\d+$)[\\w.][\\w.$@\\\\-]{0,255}");
    }

    /** The primary group. */
    public String group() {
        return groups.isEmpty() ? user : groups.get(0);
    }

    @Override
    public String toString() {
        return user + "@" + host;
    }
}
