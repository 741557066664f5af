package org.millrace.commands.job.state;

import java.util.List;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Link;

/** Dependencies, a row for each side of each, since any number of jobs may wait for one. */
public final class LinkTable {
    private final Table<JobRow.Linked> table;

    LinkTable(Store store) {
        table = new Table<>(store, "link", JobRow.Linked.class);
    }

    public boolean has(JobId job, Link link) {
        return table.get(key(job, link)).isPresent();
    }

    public List<Link> of(JobId job, int limit) {
        return under(Key.of(job.number()), limit);
    }

    public List<Link> of(JobId job, Dependencies.Type type, int limit) {
        return under(prefix(job, type), limit);
    }

    void add(JobId job, Link link) {
        table.put(key(job, link), new JobRow.Linked(job, link));
    }

    void remove(JobId job, Link link) {
        table.remove(key(job, link));
    }

    private List<Link> under(Key prefix, int limit) {
        return table.first(prefix, limit).stream().map(JobRow.Linked::link).toList();
    }

    private static Key key(JobId job, Link link) {
        return prefix(job, link.type()).and(link.other().number());
    }

    /** The keys are part of the stored format, and put the types in the order that PBS shows them. */
    private static Key prefix(JobId job, Dependencies.Type type) {
        return Key.of(job.number())
                .and(
                        switch (type) {
                            case AFTER -> 0;
                            case AFTEROK -> 1;
                            case AFTERNOTOK -> 2;
                            case AFTERANY -> 3;
                            case BEFORE -> 4;
                            case BEFOREOK -> 5;
                            case BEFORENOTOK -> 6;
                            case BEFOREANY -> 7;
                            case RUNONE -> 8;
                        });
    }
}
