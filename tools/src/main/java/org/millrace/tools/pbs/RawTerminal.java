package org.millrace.tools.pbs;

import java.time.Duration;
import java.util.Optional;

/** The caller's terminal, for a job to use as its own. One thread may read it while another writes. */
public interface RawTerminal {
    record Size(int rows, int columns) {}

    /** A name for this use of it, which nobody can guess. */
    String session();

    /** From now on every key, Ctrl-C included, is only a key, and output is shown as it is. */
    void takeOver();

    /** Puts the terminal back as it was. This also happens if the process is ended by a signal. */
    void restore();

    Size size();

    /** Returns early, with no keys, when the size changes. Nothing if the terminal has gone. */
    Optional<byte[]> readKeys(Duration longestWait);

    void show(byte[] output);

    /** To be done when the process ends, by a signal or otherwise. */
    void atExit(Runnable lastStep);
}
