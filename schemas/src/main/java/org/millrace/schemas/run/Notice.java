package org.millrace.schemas.run;

/**
 * Something to do once to a run.
 *
 * @param number rises within the run, from 1
 * @param text a signal's number, or a line to write
 */
public record Notice(int number, Kind kind, String text) {
    public enum Kind {
        SIGNAL,
        OUTPUT,
        ERROR
    }
}
