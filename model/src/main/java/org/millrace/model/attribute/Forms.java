package org.millrace.model.attribute;

import org.millrace.model.Limits;

/** The forms of value that several tables share. */
final class Forms {
    private static final String NAME = "[^\\s@,]+";

    static final Allowed USERS = Allowed.listOf("a list of [+|-]USER[@HOST]", NAME + "(@" + NAME + ")?");
    static final Allowed GROUPS = Allowed.listOf("a list of [+|-]GROUP", NAME);
    static final Allowed HOSTS = Allowed.listOf("a list of [+|-]HOST, where HOST may start with *", NAME);
    static final Allowed ACCOUNTS =
            Allowed.listOf("a list of USER@HOST, where HOST may start with *", NAME + "@" + NAME);
    static final Allowed QUEUES = Allowed.listOf("a list of queues", NAME + "(@" + NAME + ")?");
    static final Allowed HOST = Allowed.matching("a host name", "\\w[\\w.-]{0,254}");
    static final Allowed WORD = Allowed.matching("one word", "\\S{1,255}");
    static final Allowed ARRAY_SIZE = Allowed.between(0, Limits.SUBJOBS);

    private Forms() {}
}
