package org.millrace.tools.launcher.daemon;

/** Puts a number of things into words. */
public final class Counts {
    private Counts() {}

    public static String of(int count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}
