package org.millrace.commands.admission.manage;

import java.util.Optional;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.admission.AdmissionRow.PostponedChange;
import org.millrace.schemas.envelope.Origin;

/** The requests that wait for a second look, in the order that they are due. */
public final class PostponedChanges {
    private final Table<PostponedChange> rows;

    /** Kept on the heap, as admission is asked for its deadline after every command. */
    private Optional<PostponedChange> first;

    public PostponedChanges(Store store) {
        rows = new Table<>(store, "postponed", PostponedChange.class);
        first = readFirst(rows);
    }

    public Optional<PostponedChange> first() {
        return first;
    }

    /** For appliers only. */
    public void add(PostponedChange change) {
        Origin origin = change.origin();
        rows.put(Key.of(change.due().toEpochMilli()).and(origin.caller().user()).and(origin.requestId()), change);
        first = readFirst(rows);
    }

    /** For appliers only. */
    public void removeFirst() {
        rows.removeFirst(Key.ALL, 1);
        first = readFirst(rows);
    }

    private static Optional<PostponedChange> readFirst(Table<PostponedChange> rows) {
        return rows.first(Key.ALL, 1).stream().findFirst();
    }
}
