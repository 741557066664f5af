package org.millrace.tools.pbs.status.layout;

import org.millrace.model.status.Status;

/** Prints objects one by one, as they are read. */
@FunctionalInterface
public interface View {
    void add(Status object);

    /** Prints whatever follows the last object. */
    default void finish() {}

    default void show(Iterable<Status> objects) {
        objects.forEach(this::add);
        finish();
    }

    /** A table whose heading is printed before its first row, so that an empty one prints nothing. */
    static View table(Runnable heading, View rows) {
        return new View() {
            private boolean begun;

            @Override
            public void add(Status object) {
                if (!begun) {
                    begun = true;
                    heading.run();
                }
                rows.add(object);
            }

            @Override
            public void finish() {
                if (begun) {
                    rows.finish();
                }
            }
        };
    }
}
