package org.millrace.tools.simulate.report;

import java.util.List;
import org.millrace.tools.simulate.engine.History;

/** From the first submission to the last end, in milliseconds since the epoch. */
record Period(long from, long to) {
    static Period of(List<History> histories) {
        List<History.Served> jobs =
                histories.stream().flatMap(history -> history.served().stream()).toList();
        return new Period(
                jobs.stream().mapToLong(History.Served::submitted).min().orElse(0),
                jobs.stream().mapToLong(History.Served::ended).max().orElse(0));
    }

    long length() {
        return to - from;
    }
}
