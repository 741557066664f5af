package org.millrace.tools.pbsimport;

/** A line of the input. */
record Place(String file, int line) {
    @Override
    public String toString() {
        return file + ", line " + line;
    }
}
