package org.millrace.model;

/** The sizes past which input is refused. */
public final class Limits {
    public static final int SCRIPT_BYTES = 16 << 20;
    public static final int ENVIRONMENT_BYTES = 1 << 20;
    /** One variable or argument: Linux passes no more to a program. */
    public static final int WORD_BYTES = 128 << 10;
    /** One Kafka record or stored row. */
    public static final int RECORD_BYTES = 512 << 10;
    /** Chunks in one request, so that its placement fits one record. */
    public static final int CHUNKS = 10_000;

    /** The highest that {@code max_alternatives} can be set. */
    public static final int ALTERNATIVES = 256;

    public static final int SUBJOBS = 1_000_000;
    public static final int JOB_NAME_LENGTH = 236;

    private Limits() {}
}
