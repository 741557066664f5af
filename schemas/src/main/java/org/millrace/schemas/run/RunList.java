package org.millrace.schemas.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every run that belongs on a host.
 *
 * @param revision rises whenever the runs change; it means nothing to another connection
 * @param hooks the digest of the {@link NodeHooks}; null if there are none
 * @param paged some server has a request for this host, which is to be fetched from its {@link Switchboard}
 */
public record RunList(
        long revision, List<ListedRun> runs, @Nullable String hooks, boolean paged) {
    public RunList(long revision, List<ListedRun> runs) {
        this(revision, runs, null, false);
    }
}
