package org.millrace.tools.simulate.report;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.millrace.tools.simulate.engine.History;
import org.millrace.tools.simulate.report.Chart.Axis;
import org.millrace.tools.simulate.report.Chart.Unit;

/** The plots of a comparison. */
record Plots(List<History> histories, List<Figures> policies) {
    private static final int POINTS = 200;
    private static final int MOST_USERS = 8;

    /** Each class of size is up to this many times the one before. */
    private static final int SIZE_FACTOR = 4;

    List<Chart> all() {
        return List.of(
                overTime("CPUs in use", Unit.PERCENT, this::utilisation),
                overTime("Jobs waiting", Unit.JOBS, this::queue),
                waits(),
                waitBySize(),
                byUser(
                        "The heaviest users' share while jobs were waiting",
                        Unit.PERCENT,
                        user -> 100 * user.contendedShare()),
                byUser("The heaviest users' mean wait", Unit.SECONDS, Figures.User::meanWaitS));
    }

    private Chart overTime(String title, Unit unit, Function<History, double[]> means) {
        Period period = Period.of(histories);
        List<Double> middles = IntStream.range(0, POINTS)
                .mapToObj(point -> (period.from() + (point + 0.5) * sliceOf(period)) / 1000)
                .toList();
        return new Chart(title, Axis.TIME, middles, unit, ofEach(means));
    }

    private double[] utilisation(History history) {
        Period period = Period.of(histories);
        double[] means = new double[POINTS];
        for (History.Stretch use : history.stretches()) {
            spread(means, period, use.from(), use.to(), 100.0 * use.cpus() / Math.max(1, history.cpus()));
        }
        return means;
    }

    private double[] queue(History history) {
        Period period = Period.of(histories);
        double[] means = new double[POINTS];
        history.served().forEach(job -> spread(means, period, job.submitted(), job.firstStarted(), 1));
        return means;
    }

    /** Adds to the mean of each slice of the period what a stretch at some level gives it. */
    private static void spread(double[] means, Period period, long from, long to, double level) {
        double first = Math.max(0, from - period.from()) / sliceOf(period);
        double last = Math.min(POINTS, (to - period.from()) / sliceOf(period));
        for (int point = (int) first; point < last; point++) {
            means[point] += level * (Math.min(last, point + 1) - Math.max(first, point));
        }
    }

    private static double sliceOf(Period period) {
        return Math.max(1.0, (double) period.length()) / POINTS;
    }

    private Chart waits() {
        double longest = Math.max(
                60, policies.stream().mapToDouble(Figures::maxWaitS).max().orElse(0));
        List<Double> bounds = IntStream.range(0, POINTS)
                .mapToObj(point -> Math.pow(longest, (double) point / (POINTS - 1)))
                .toList();
        return new Chart("Jobs that waited no longer than", Axis.WAIT, bounds, Unit.PERCENT, ofEach(history -> {
            double[] within = new double[POINTS];
            for (History.Served job : history.served()) {
                double place = Math.log(Math.max(1, job.waitSeconds())) / Math.log(longest);
                within[(int) Math.ceil(place * (POINTS - 1))] +=
                        100.0 / history.served().size();
            }
            Arrays.parallelPrefix(within, Double::sum);
            return within;
        }));
    }

    private Chart waitBySize() {
        List<Long> sizes = histories.stream()
                .flatMap(history -> history.served().stream())
                .map(Plots::sizeClass)
                .distinct()
                .sorted()
                .toList();
        List<String> names =
                sizes.stream().map(size -> size == 1 ? "1" : "≤ " + size).toList();
        return new Chart("Mean wait by CPUs asked for", Axis.GROUPS, names, Unit.SECONDS, ofEach(history -> {
            Map<Long, Double> means = history.served().stream()
                    .collect(Collectors.groupingBy(
                            Plots::sizeClass, Collectors.averagingDouble(History.Served::waitSeconds)));
            return sizes.stream()
                    .mapToDouble(size -> means.getOrDefault(size, 0.0))
                    .toArray();
        }));
    }

    private static long sizeClass(History.Served job) {
        long size = 1;
        while (size < job.cpus()) {
            size *= SIZE_FACTOR;
        }
        return size;
    }

    private Chart byUser(String title, Unit unit, ToDoubleFunction<Figures.User> figure) {
        List<String> heaviest = new Tables(policies)
                .allUsers().stream().limit(MOST_USERS).map(Figures.User::user).toList();
        List<List<Double>> series = policies.stream()
                .map(each -> heaviest.stream()
                        .map(name -> each.user(name).map(figure::applyAsDouble).orElse(0.0))
                        .toList())
                .toList();
        return new Chart(title, Axis.GROUPS, heaviest, unit, series);
    }

    private List<List<Double>> ofEach(Function<History, double[]> series) {
        return histories.stream()
                .map(series)
                .map(values -> Arrays.stream(values).boxed().toList())
                .toList();
    }
}
