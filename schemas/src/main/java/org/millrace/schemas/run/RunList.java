package org.millrace.schemas.run;

import java.util.List;

/**
 * Every run that belongs on a host.
 *
 * @param revision rises whenever the list changes; it means nothing to another connection
 */
public record RunList(long revision, List<ListedRun> runs) {}
