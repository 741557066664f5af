package org.millrace.commands.job.run;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;

/** Linux's signals by name. */
final class Signals {
    /** In order of number, from 0. */
    private static final List<String> NAMES = List.of(
            "NULL", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE",
            "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM",
            "PROF", "WINCH", "IO", "PWR", "SYS");

    private static final Map<String, String> SYNONYMS = Map.of("IOT", "ABRT", "CLD", "CHLD", "POLL", "IO");

    private static final int LAST_REAL_TIME = 64;

    private Signals() {}

    /** @param typed a name, with or without SIG, or a number */
    static int number(String typed) {
        String upper = typed.strip().toUpperCase(Locale.ROOT);

        if (upper.matches("\\d{1,2}") && Integer.parseInt(upper) <= LAST_REAL_TIME) {
            return Integer.parseInt(upper);
        }
        String name = upper.replaceFirst("^SIG", "");
        int number = NAMES.indexOf(SYNONYMS.getOrDefault(name, name));
        if (number < 0) {
            throw PbsError.UNKNOWN_SIGNAL.exception().advising(Spelling.suggestion(name, NAMES));
        }
        return number;
    }
}
