package org.millrace.tools.simulate.report;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.millrace.tools.simulate.engine.History;

/** The times at which at least one job was waiting for its first start. */
final class Contention {
    /** @param before how much contended time lies before this spell */
    private record Spell(long end, long before) {}

    private final NavigableMap<Long, Spell> byStart = new TreeMap<>();

    Contention(List<History.Served> jobs) {
        jobs.stream()
                .sorted(Comparator.comparingLong(History.Served::submitted))
                .forEach(job -> add(job.submitted(), job.firstStarted()));
    }

    /** How many milliseconds of a stretch were contended. */
    long within(long from, long to) {
        return upTo(to) - upTo(from);
    }

    private void add(long from, long to) {
        Map.Entry<Long, Spell> last = byStart.lastEntry();
        if (last != null && from <= last.getValue().end()) {
            byStart.put(
                    last.getKey(),
                    new Spell(
                            Math.max(to, last.getValue().end()), last.getValue().before()));
        } else if (from < to) {
            byStart.put(from, new Spell(to, upTo(from)));
        }
    }

    private long upTo(long time) {
        Map.Entry<Long, Spell> spell = byStart.floorEntry(time);
        return spell == null
                ? 0
                : spell.getValue().before() + Math.min(time, spell.getValue().end()) - spell.getKey();
    }
}
