package org.millrace.agent.spool;

/** One of a job's two output streams, under the names that PBS and the shepherd have for it. */
public enum JobStream {
    OUT("out", "o", "OU", "Output_Path"),
    ERR("err", "e", "ER", "Error_Path");

    private final String key;
    private final String letter;
    private final String suffix;
    private final String pathAttribute;

    JobStream(String key, String letter, String suffix, String pathAttribute) {
        this.key = key;
        this.letter = letter;
        this.suffix = suffix;
        this.pathAttribute = pathAttribute;
    }

    /** In the plan and the record. */
    public String key() {
        return key;
    }

    /** In {@code Keep_Files}, {@code Remove_Files} and default file names. */
    public String letter() {
        return letter;
    }

    public String suffix() {
        return suffix;
    }

    public String pathAttribute() {
        return pathAttribute;
    }
}
