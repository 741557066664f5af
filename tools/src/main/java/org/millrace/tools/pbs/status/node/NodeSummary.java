package org.millrace.tools.pbs.status.node;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.resource.Size;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.layout.TableLine;

/** The columns of {@code pbsnodes -S} and {@code -Sj}, which have other names in each format. */
record NodeSummary(String heading, List<NodeSummary.Column> columns, boolean whole) {
    private static final int NAME_WIDTH = 15;
    private static final Pattern AFTER_VNODE = Pattern.compile("[:/].*");

    /** How a column is aligned, and whether JSON has it as a number. */
    enum Style {
        TEXT,
        AMOUNT,
        NUMBER,
        LAST
    }

    record Column(String dsvName, String jsonName, Style style, int width, Function<Status, String> value) {}

    /** @param whole do not cut long values */
    static NodeSummary ofHardware(boolean whole) {
        return new NodeSummary(
                "vnode           state           OS       hardware host            queue        mem     ncpus   nmics"
                        + "   ngpus  comment\n"
                        + "--------------- --------------- -------- -------- --------------- ---------- --------"
                        + " ------- ------- ------- ---------\n",
                List.of(
                        state(whole),
                        text("OS", "resources_available.OS", 8),
                        text("hardware", "resources_available.hardware", 8),
                        text("host", Pbsnodes.HOST, 15),
                        text("queue", "queue", 10),
                        new Column("mem", "Memory", Style.AMOUNT, 8, node -> rounded(memory(node, "available"))),
                        total("ncpus"),
                        total("nmics"),
                        total("ngpus"),
                        new Column(
                                "comment",
                                "comment",
                                Style.LAST,
                                0,
                                node -> node.get("comment").orElse("--"))),
                whole);
    }

    /** @param forTable leave the server's name off job ids */
    static NodeSummary ofJobs(boolean whole, List<Status> suspendedJobs, boolean forTable) {
        Map<String, Long> suspendedOn = suspendedJobs.stream()
                .flatMap(NodeSummary::placesOf)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        ToLongFunction<Status> running =
                node -> jobIds(node.get("jobs").orElse("")).size();
        ToLongFunction<Status> suspended = node -> suspendedOn.getOrDefault(node.name(), 0L);
        return new NodeSummary(
                """
                                                                        mem       ncpus   nmics   ngpus
                vnode           state           njobs   run   susp      f/t        f/t     f/t     f/t   jobs
                --------------- --------------- ------ ----- ------ ------------ ------- ------- ------- -------
                """,
                List.of(
                        state(whole),
                        count(
                                "njobs",
                                "Total Jobs",
                                6,
                                node -> running.applyAsLong(node) + suspended.applyAsLong(node)),
                        count("run", "Running Jobs", 5, running),
                        count("susp", "Suspended Jobs", 6, suspended),
                        new Column("mem(f/t)", "mem f/t", Style.AMOUNT, 12, NodeSummary::freeAndTotalMemory),
                        freeAndTotal("ncpus"),
                        freeAndTotal("nmics"),
                        freeAndTotal("ngpus"),
                        new Column("jobs", "jobs", Style.LAST, 0, node -> jobList(node, forTable))),
                whole);
    }

    /** The jobs in a value such as {@code 7.head/0, 7.head/1}, each once. */
    static List<String> jobIds(String slots) {
        return ValueType.items(slots).stream()
                .map(slot -> slot.split("/", 2)[0])
                .distinct()
                .toList();
    }

    TableLine row(Status node) {
        TableLine row = text(new TableLine(), node.name(), NAME_WIDTH);
        for (Column column : columns) {
            String value = column.value().apply(node);
            switch (column.style()) {
                case TEXT -> text(row, value, column.width());
                case AMOUNT, NUMBER -> row.right(value, column.width());
                case LAST -> row.words(value.isEmpty() ? "--" : value);
            }
        }
        return row;
    }

    Status fields(Status node, Function<Column, String> naming) {
        return new Status(
                node.name(),
                columns.stream()
                        .map(column -> new Attribute(
                                naming.apply(column),
                                column.value().apply(node),
                                column.style() == Style.NUMBER ? ValueType.LONG : ValueType.STRING))
                        .toList());
    }

    private TableLine text(TableLine row, String value, int width) {
        return whole ? row.left(value, width) : row.cut(value, width);
    }

    private static Column text(String name, String attribute, int width) {
        return new Column(
                name, name, Style.TEXT, width, node -> node.get(attribute).orElse("--"));
    }

    private static Column state(boolean whole) {
        return new Column(
                "state",
                "State",
                Style.TEXT,
                15,
                node -> node.get("state")
                        .map(states -> whole ? states : states.split(",", 2)[0])
                        .orElse("--"));
    }

    private static Column count(String dsvName, String jsonName, int width, ToLongFunction<Status> count) {
        return new Column(dsvName, jsonName, Style.NUMBER, width, node -> Long.toString(count.applyAsLong(node)));
    }

    private static Column total(String resource) {
        return count(resource, resource, 7, node -> number(node, "available", resource));
    }

    private static Column freeAndTotal(String resource) {
        return new Column(resource + "(f/t)", resource + " f/t", Style.AMOUNT, 7, node -> {
            long total = number(node, "available", resource);
            return (total - number(node, "assigned", resource)) + "/" + total;
        });
    }

    private static String jobList(Status node, boolean numbersOnly) {
        return jobIds(node.get("jobs").orElse("")).stream()
                .map(id -> numbersOnly ? id.split("\\.", 2)[0] : id)
                .collect(Collectors.joining(","));
    }

    /** The hosts and vnodes that a job is on. */
    private static Stream<String> placesOf(Status job) {
        return Stream.of("exec_host", "exec_vnode")
                .flatMap(attribute -> job.get(attribute).stream())
                .flatMap(places -> Arrays.stream(places.split("[+()]")))
                .map(place -> AFTER_VNODE.matcher(place).replaceFirst(""))
                .distinct();
    }

    private static long number(Status node, String kind, String resource) {
        return node.get("resources_" + kind + "." + resource)
                .flatMap(ValueType.LONG::canonical)
                .map(Long::parseLong)
                .orElse(0L);
    }

    private static Size memory(Status node, String kind) {
        return node.get("resources_" + kind + ".mem").flatMap(Size::parse).orElse(new Size(0, 1));
    }

    private static String freeAndTotalMemory(Status node) {
        Size total = memory(node, "available");
        double free = Math.max(0, total.bytes() - memory(node, "assigned").bytes());
        return rounded(new Size(Math.round(free / Math.pow(1024, total.power())), total.power())) + "/"
                + rounded(total);
    }

    /** To the nearest unit that needs at most three digits. */
    private static String rounded(Size exact) {
        int largestPower = 5;
        Size size = exact;
        while (size.count() > 999 && size.power() < largestPower) {
            size = new Size(Math.round(size.count() / 1024.0), size.power() + 1);
        }
        return size.toString();
    }
}
