package org.millrace.tools.simulate.workload;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.job.IndexSet;
import org.millrace.model.resource.ValueType;
import org.millrace.tools.simulate.workload.NumberedLines.Damaged;

/** Guesses a machine from where its jobs ran: each host has the most that was ever in use on it at once. */
public final class HostSizes {
    /** The resources that guessed hosts have. */
    public static final Map<String, ValueType> RESOURCES =
            Map.of("ncpus", ValueType.LONG, "ngpus", ValueType.LONG, "mem", ValueType.SIZE);

    private static final Pattern CHUNK = Pattern.compile("\\(([^()]*)\\)");
    private static final Pattern AMOUNT = Pattern.compile(":(ncpus|ngpus|mem)=([^:+]*)");
    private static final Pattern SLOT = Pattern.compile("([\\w.-]+)(?::\\d+)?/([\\d,-]+)(?:\\*(\\d{1,9}))?");

    /** By host and resource, how the amount in use changes at each second. */
    private final Map<String, Map<String, SortedMap<Long, Long>>> changes = new LinkedHashMap<>();

    /** Returns how many CPUs the run had. Torque writes no {@code exec_vnode}. */
    long add(String execHost, String execVnode, long start, long end) {
        List<String> chunks =
                CHUNK.matcher(execVnode).results().map(chunk -> chunk.group(1)).toList();
        String[] slots = execHost.split("\\+", -1);
        long cpus = 0;
        for (int index = 0; index < slots.length; index++) {
            Matcher slot = SLOT.matcher(slots[index]);
            if (!slot.matches()) {
                throw new Damaged(
                        "exec_host has " + Allowed.quoted(slots[index]) + ", not HOST/INDEX or HOST/INDEX*CPUS");
            }
            Map<String, Long> amounts =
                    chunks.size() == slots.length ? amountsOf(chunks.get(index)) : Map.of("ncpus", cpusOf(slot));
            amounts.forEach((resource, amount) -> {
                SortedMap<Long, Long> steps = changes.computeIfAbsent(slot.group(1), first -> new TreeMap<>())
                        .computeIfAbsent(resource, first -> new TreeMap<>());
                steps.merge(start, amount, Long::sum);
                steps.merge(end, -amount, Long::sum);
            });
            cpus += amounts.getOrDefault("ncpus", 0L);
        }
        return cpus;
    }

    Map<String, Map<String, Long>> hosts() {
        Map<String, Map<String, Long>> hosts = new LinkedHashMap<>();
        changes.forEach((host, resources) -> resources.forEach((resource, steps) ->
                hosts.computeIfAbsent(host, first -> new TreeMap<>()).put(resource, peak(steps.values()))));
        return hosts;
    }

    private static long peak(Collection<Long> steps) {
        long level = 0;
        long peak = 0;
        for (long step : steps) {
            level += step;
            peak = Math.max(peak, level);
        }
        return peak;
    }

    /** PBS writes {@code n1/0*4}, and Torque {@code n1/0-3}. */
    private static long cpusOf(Matcher slot) {
        if (slot.group(3) != null) {
            return Long.parseLong(slot.group(3));
        }
        return IndexSet.isWellFormed(slot.group(2))
                ? IndexSet.parse(slot.group(2)).size()
                : 1;
    }

    private static Map<String, Long> amountsOf(String chunk) {
        Map<String, Long> amounts = new HashMap<>();
        AMOUNT.matcher(chunk).results().forEach(found -> {
            ValueType type = requireNonNull(RESOURCES.get(found.group(1)));
            String value = type.canonical(found.group(2))
                    .orElseThrow(() -> new Damaged(
                            "exec_vnode has " + Allowed.quoted(found.group().substring(1))));
            amounts.merge(found.group(1), type.amount(value), Long::sum);
        });
        return amounts;
    }
}
