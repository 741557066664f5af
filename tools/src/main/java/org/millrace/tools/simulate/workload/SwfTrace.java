package org.millrace.tools.simulate.workload;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.Allowed;
import org.millrace.tools.simulate.workload.NumberedLines.Damaged;

/** Reads the Standard Workload Format of the Parallel Workloads Archive. */
public final class SwfTrace {
    private static final int FIELDS = 18;
    private static final int SUBMIT_TIME = 2;
    private static final int RUN_TIME = 4;
    private static final int CPUS_ALLOCATED = 5;
    private static final int CPUS_REQUESTED = 8;
    private static final int TIME_REQUESTED = 9;
    private static final int USER = 12;
    private static final int GROUP = 13;
    private static final int QUEUE = 15;

    private static final long LARGEST = 10_000_000_000L;
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d{1,3})?");
    private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Zs}]+");
    private static final Pattern HEADER =
            Pattern.compile("(?i);\\s*(MaxProcs|MaxNodes|UnixStartTime|TimeZoneString)\\s*:\\s*(\\S+).*");

    private final List<TracedJob> jobs = new ArrayList<>();
    private int skipped;
    private long processors;
    private long nodes;
    private Instant start = Instant.EPOCH;
    private ZoneId zone = ZoneOffset.UTC;

    private SwfTrace() {}

    public static Workload read(Path file) {
        SwfTrace trace = new SwfTrace();
        NumberedLines.read(file, trace::take);
        long cpus = trace.processors > 0 ? trace.processors : Math.max(0, trace.nodes);
        return new Workload(String.valueOf(file.getFileName()), trace.jobs, trace.skipped, cpus, Map.of(), trace.zone);
    }

    private void take(String line) {
        if (line.startsWith(";")) {
            Matcher header = HEADER.matcher(line);
            if (header.matches()) {
                takeHeader(header.group(1), header.group(2));
            }
            return;
        }
        String[] words = BLANKS.split(line, FIELDS + 1);
        if (words.length != FIELDS) {
            throw new Damaged("a job is " + FIELDS + " numbers with blanks between them, and this line has "
                    + (words.length > FIELDS ? "more" : words.length + (words.length == 1 ? " word" : " words"))
                    + "; a remark starts with ;");
        }
        long[] field = new long[FIELDS + 1];
        for (int index = 1; index <= FIELDS; index++) {
            field[index] = number("field " + index, words[index - 1]);
        }
        takeJob(field);
    }

    private void takeHeader(String name, String value) {
        switch (name.toLowerCase(Locale.ROOT)) {
            case "maxprocs" -> processors = number(name, value);
            case "maxnodes" -> nodes = number(name, value);
            case "unixstarttime" ->
                start = jobs.isEmpty() ? Instant.ofEpochSecond(Math.max(0, number(name, value))) : start;
            default -> zone = ZoneId.getAvailableZoneIds().contains(value) ? ZoneId.of(value) : zone;
        }
    }

    private void takeJob(long[] field) {
        long size = field[CPUS_REQUESTED] > 0 ? field[CPUS_REQUESTED] : field[CPUS_ALLOCATED];
        if (size <= 0 || field[RUN_TIME] <= 0 || field[SUBMIT_TIME] < 0) {
            skipped++;
            return;
        }
        long walltime = field[TIME_REQUESTED] > 0 ? field[TIME_REQUESTED] : field[RUN_TIME];
        String queue = field[QUEUE] < 0 ? "" : "q" + field[QUEUE];
        jobs.add(new TracedJob(
                start.plusSeconds(field[SUBMIT_TIME]),
                new Identity(named("user", field[USER]), TracedJob.HOST, List.of(named("group", field[GROUP]))),
                queue,
                queue,
                Map.of(),
                List.of(Map.of("select", size + ":ncpus=1", "walltime", Long.toString(walltime))),
                0,
                field[RUN_TIME]));
    }

    private static String named(String kind, long number) {
        return number < 0 ? "unknown" : kind + number;
    }

    private static long number(String what, String word) {
        if (!NUMBER.matcher(word).matches()) {
            throw new Damaged(what + " is " + Allowed.quoted(word) + ", not a number");
        }
        double value = Double.parseDouble(word);
        if (Math.abs(value) > LARGEST) {
            throw new Damaged(what + " is " + Allowed.quoted(word) + ", and the limit is " + LARGEST);
        }
        return Math.round(value);
    }
}
