package org.millrace.projections.accounting;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * One line of the PBS accounting log.
 *
 * @param type PBS's letter, such as Q for queued or E for ended
 * @param id the job's full id
 * @param text the fields, on one line
 */
public record AccountingRecord(Instant at, char type, String id, String text) {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);

    /** As in the log, without the line's end. */
    public String line(ZoneId zone) {
        return STAMP.format(at.atZone(zone)) + ";" + type + ";" + id + ";" + text;
    }
}
