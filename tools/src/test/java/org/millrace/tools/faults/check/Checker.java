package org.millrace.tools.faults.check;

import java.util.List;
import java.util.stream.Stream;

/** Compares the witnesses of a run that has come to rest. It uses none of the product's code. */
public final class Checker {
    private Checker() {}

    public static List<Violation> violations(History history) {
        return Stream.of(
                        RequestCheck.violations(history),
                        RunCheck.violations(history),
                        CapacityCheck.violations(history),
                        ReadCheck.violations(history),
                        LogCheck.violations(history))
                .flatMap(List::stream)
                .toList();
    }
}
