package org.millrace.scheduler.policy;

import java.util.SortedMap;
import org.millrace.schemas.admission.Tally;

/**
 * One request, as the gates see it.
 *
 * @param resources its {@code Resource_List}
 * @param amounts the numeric ones among those
 */
public record Applicant(Tally.Holder holder, SortedMap<String, String> resources, SortedMap<String, Long> amounts) {}
