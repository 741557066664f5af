package org.millrace.owner.table;

/** The store could not be read. That is no fault of the command, which must come again rather than be refused. */
public final class StoreFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final RuntimeException original;

    public StoreFailure(RuntimeException original) {
        super(original);
        this.original = original;
    }

    /** As the store threw it. Kafka Streams tells from its type how to recover. */
    public RuntimeException original() {
        return original;
    }
}
