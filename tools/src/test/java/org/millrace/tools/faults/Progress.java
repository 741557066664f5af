package org.millrace.tools.faults;

import java.time.LocalTime;
import java.time.ZoneId;

/** Tells what the suite is doing, with the time of day, by which it can be found in the daemons' logs. */
final class Progress {
    private Progress() {}

    static void say(String text) {
        System.out.printf("%tT  %s%n", LocalTime.now(ZoneId.systemDefault()), text);
    }
}
