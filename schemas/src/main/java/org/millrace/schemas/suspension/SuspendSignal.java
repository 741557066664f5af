package org.millrace.schemas.suspension;

import java.util.Arrays;
import java.util.Optional;

/** The names for {@code qsig -s} that are no signals of the kernel. */
public enum SuspendSignal {
    SUSPEND,
    RESUME,
    ADMIN_SUSPEND,
    ADMIN_RESUME;

    public static Optional<SuspendSignal> named(String typed) {
        return Arrays.stream(values())
                .filter(signal -> signal.name().replace('_', '-').equalsIgnoreCase(typed.strip()))
                .findFirst();
    }
}
