package org.millrace.tools.simulate.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.resource.Durations;
import org.millrace.tools.simulate.workload.NumberedLines.Damaged;

/** Reads the accounting logs of PBS, Torque or Millrace. A job is its {@code E} record. */
public final class AccountingTrace {
    private static final String RESOURCE = "Resource_List.";
    private static final Pattern RECORD =
            Pattern.compile("(?s)\\d\\d?/\\d\\d?/\\d{4} \\d\\d?:\\d\\d:\\d\\d(?:\\.\\d+)?;(\\w);([^;]*);(.*)");
    private static final Pattern FIELD =
            Pattern.compile("(?<!\\S)([\\w.-]++)=(?:\"([^\"]*+)\"(?!\\S)|'([^']*+)'(?!\\S)|(\\S*+))");

    private final List<TracedJob> jobs = new ArrayList<>();
    private final Map<String, String> firstQueues = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final HostSizes hosts = new HostSizes();
    private int skipped;

    private AccountingTrace() {}

    /** @param paths files, or folders of them */
    public static Workload read(List<Path> paths) throws IOException {
        AccountingTrace trace = new AccountingTrace();
        for (Path path : paths) {
            for (Path file : filesOf(path)) {
                NumberedLines.read(file, trace::take);
            }
        }
        String name = paths.get(0).getFileName() + (paths.size() > 1 ? " and " + (paths.size() - 1) + " more" : "");
        return new Workload(name, trace.jobs, trace.skipped, 0, trace.hosts.hosts(), ZoneId.systemDefault());
    }

    private static List<Path> filesOf(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> all = Files.list(path)) {
            return all.filter(file -> Files.isRegularFile(file)
                            && !String.valueOf(file.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        }
    }

    private void take(String line) {
        Matcher record = RECORD.matcher(line);
        if (!record.matches()) {
            throw new Damaged("a record is MM/DD/YYYY HH:MM:SS;TYPE;ID;FIELDS, not " + Allowed.quoted(line));
        }
        String id = record.group(2);
        if (record.group(1).equals("Q")) {
            firstQueues.putIfAbsent(id, fieldsOf(record.group(3)).getOrDefault("queue", ""));
        } else if (record.group(1).equals("E") && !id.contains("[]")) {
            Map<String, String> fields = fieldsOf(record.group(3));
            // A day's file may be given twice, as itself and compressed.
            if (seen.add(id + " " + seconds(fields, "end"))) {
                takeEnd(fields, firstQueues.remove(id));
            }
        }
    }

    private void takeEnd(Map<String, String> fields, @Nullable String firstQueue) {
        long start = fields.containsKey("start") ? seconds(fields, "start") : 0;
        if (start == 0 || !fields.containsKey("exec_host")) {
            skipped++;
            return;
        }
        long end = seconds(fields, "end");
        if (end < start) {
            throw new Damaged("end=" + end + " is before start=" + start);
        }
        long cpus = hosts.add(
                required(fields, "exec_host"), fields.getOrDefault("exec_vnode", ""), start, Math.max(end, start + 1));
        long eligible = fields.containsKey("etime") ? seconds(fields, "etime") : 0;
        String queue = TracedJob.ordinary(required(fields, "queue"));
        String user = required(fields, "user");
        jobs.add(new TracedJob(
                Instant.ofEpochSecond(eligible > 0 ? eligible : seconds(fields, "ctime")),
                new Identity(user, TracedJob.HOST, List.of(fields.getOrDefault("group", user))),
                firstQueue == null ? queue : firstQueue,
                queue,
                fields.containsKey("project") ? Map.of("project", fields.get("project")) : Map.of(),
                List.of(requestOf(fields, cpus)),
                0,
                Math.max(1, length(fields, "resources_used.walltime").orElse(end - start))));
    }

    private static Map<String, String> requestOf(Map<String, String> fields, long cpus) {
        Map<String, String> request = new HashMap<>();
        fields.forEach((name, value) -> {
            if (name.startsWith(RESOURCE)) {
                request.put(name.substring(RESOURCE.length()), value);
            }
        });
        length(fields, RESOURCE + "walltime").ifPresent(seconds -> request.put("walltime", Long.toString(seconds)));
        String select = request.computeIfAbsent("select", none -> Math.max(1, cpus) + ":ncpus=1");
        if (Selects.cpus(select).isEmpty()) {
            throw new Damaged(RESOURCE + "select is " + Allowed.quoted(select) + ", whose ncpus is not a number");
        }
        return request;
    }

    private static Map<String, String> fieldsOf(String text) {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(text)
                .results()
                .forEach(field -> fields.put(
                        field.group(1).intern(),
                        Stream.of(field.group(2), field.group(3), field.group(4))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElseThrow()));
        return fields;
    }

    private static String required(Map<String, String> fields, String name) {
        String value = fields.get(name);
        if (value == null) {
            throw new Damaged("the E record has no " + name + "; it may have been cut short");
        }
        return value;
    }

    private static long seconds(Map<String, String> fields, String name) {
        String value = required(fields, name);
        if (!value.matches("\\d{1,10}")) {
            throw new Damaged(name + " is " + Allowed.quoted(value) + ", not seconds since 1970");
        }
        return Long.parseLong(value);
    }

    private static Optional<Long> length(Map<String, String> fields, String name) {
        return Optional.ofNullable(fields.get(name))
                .map(value -> Durations.parse(value)
                        .orElseThrow(() -> new Damaged(name + " is " + Allowed.quoted(value) + ", not HH:MM:SS")));
    }
}
