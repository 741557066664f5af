package org.millrace.tools.simulate.report;

import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.millrace.model.resource.Durations;
import org.millrace.tools.simulate.workload.TracedJob;
import org.millrace.tools.simulate.workload.Workload;

/** The figures of one policy, or of two side by side, as rows of text. The first row is the heading. */
record Tables(List<Figures> policies) {
    private static final String NONE = "-";

    List<List<String>> summary() {
        List<String> heading = new ArrayList<>(List.of(""));
        policies.forEach(figures -> heading.add(figures.policy()));
        if (policies.size() == 2) {
            heading.add("Change");
        }
        return List.of(
                heading,
                row("CPUs", figures -> (double) figures.ncpus(), Tables::whole),
                row("Jobs run", Figures::jobs, Tables::whole),
                row("Jobs not run", Figures::unservedJobs, Tables::whole),
                row("Mean wait", Figures::meanWaitS, Tables::clock),
                row("Median wait", Figures::medianWaitS, Tables::clock),
                row("95th percentile wait", Figures::p95WaitS, Tables::clock),
                row("Longest wait", Figures::maxWaitS, Tables::clock),
                row("Mean bounded slowdown", Figures::meanBoundedSlowdown, value -> format("%,.2f", value)),
                row("Utilisation", Figures::utilisation, Tables::percent));
    }

    /** The heaviest users. With two policies, each figure has a column for each. */
    List<List<String>> users(int most) {
        List<String> heading = new ArrayList<>(List.of("User", "Jobs", "Work"));
        for (String figure : List.of("Share", "Wait")) {
            policies.forEach(each -> heading.add(policies.size() == 1 ? figure : figure + ", " + each.policy()));
        }
        List<List<String>> rows = new ArrayList<>(List.of(heading));
        for (Figures.User user : allUsers().stream().limit(most).toList()) {
            List<String> row = new ArrayList<>(List.of(user.user(), whole(user.jobs()), percent(user.share())));
            policies.forEach(each -> row.add(each.user(user.user())
                    .map(own -> percent(own.contendedShare()))
                    .orElse(NONE)));
            policies.forEach(each -> row.add(
                    each.user(user.user()).map(own -> clock(own.meanWaitS())).orElse(NONE)));
            rows.add(row);
        }
        return rows;
    }

    /** Each as the first policy that ran a job of theirs has them. */
    List<Figures.User> allUsers() {
        Map<String, Figures.User> byName = new LinkedHashMap<>();
        policies.forEach(each -> each.users().forEach(user -> byName.putIfAbsent(user.user(), user)));
        return List.copyOf(byName.values());
    }

    /** A sentence for each kind of job that the figures leave out. */
    List<String> omissions() {
        List<String> notes = new ArrayList<>();
        for (Figures figures : policies) {
            String under = policies.size() == 1 ? "" : figures.policy() + ": ";
            if (figures.skipped() > 0) {
                notes.add(
                        under + jobs(figures.skipped()) + " skipped: no run time or size, or larger than the machine");
            }
            figures.unserved().forEach((reason, count) -> notes.add(under + jobs(count) + " " + reason));
        }
        return notes;
    }

    private List<String> row(String name, ToDoubleFunction<Figures> figure, DoubleFunction<String> shown) {
        double[] values = policies.stream().mapToDouble(figure).toArray();
        List<String> row = new ArrayList<>(List.of(name));
        Arrays.stream(values).mapToObj(shown).forEach(row::add);
        if (values.length == 2) {
            row.add(
                    values[0] == 0 || values[0] == values[1]
                            ? NONE
                            : format("%+,.1f%%", 100 * (values[1] / values[0] - 1)));
        }
        return row;
    }

    /** The workload has at least one job. */
    static String describe(Workload workload) {
        DateTimeFormatter time =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(workload.zone());
        List<TracedJob> jobs = workload.jobs();
        return workload.name() + ": " + jobs(jobs.size()) + ", submitted from "
                + time.format(jobs.get(0).submitted()) + " to "
                + time.format(jobs.get(jobs.size() - 1).submitted());
    }

    private static String jobs(int count) {
        return whole(count) + (count == 1 ? " job" : " jobs");
    }

    private static String whole(double value) {
        return format("%,.0f", value);
    }

    private static String percent(double part) {
        return format("%.1f%%", 100 * part);
    }

    private static String clock(double seconds) {
        return Durations.format(Math.round(seconds));
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
