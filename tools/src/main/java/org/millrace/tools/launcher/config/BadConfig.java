package org.millrace.tools.launcher.config;

/** A config file that cannot be used. The message names the file and the key. */
public final class BadConfig extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadConfig(String message) {
        super(message);
    }
}
