package org.millrace.tools.pbs;

/**
 * A caller's standard output and error, for a command that passes on a job's bytes for as long as they come. After an
 * outage such a command is run again, and goes on from its last bookmark.
 */
public interface Feed {
    /** Unique to this call of the command, and the same when it is run again. */
    String callId();

    /** The last one given, in this run of the command or an earlier one; or empty. */
    String bookmark();

    /** Both are printed and the bookmark is kept, or none of that happens. */
    void print(byte[] output, byte[] error, String bookmark);

    /** Lets the caller go on as if the command had succeeded. Printing goes on. */
    void detach();

    /** Once the caller is not present: whether a signal has ended it, so that the command will not be run again. */
    boolean wasInterrupted();
}
