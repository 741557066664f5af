package org.millrace.tools.pbs.running;

import java.util.Optional;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.UsageException;

/** Options that take a count or an index. */
final class WholeNumbers {
    private WholeNumbers() {}

    static Optional<Integer> of(Arguments arguments, String option) {
        return arguments.value(option).map(text -> {
            if (!text.matches("\\d{1,9}")) {
                throw new UsageException("-" + option + " takes a whole number, not " + text);
            }
            return Integer.valueOf(text);
        });
    }
}
