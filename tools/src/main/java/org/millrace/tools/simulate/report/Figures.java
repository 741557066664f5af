package org.millrace.tools.simulate.report;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.millrace.tools.simulate.engine.History;

/**
 * What a simulation comes to. The names are those of its JSON.
 *
 * @param jobs how many ran to their end. The other figures are of these
 * @param utilisation of all CPUs, from the first submission to the last end
 * @param unserved how many jobs were refused, deleted or never started, by the reason
 * @param users the heaviest first
 */
public record Figures(
        String policy,
        long ncpus,
        int jobs,
        double meanWaitS,
        double medianWaitS,
        double p95WaitS,
        double maxWaitS,
        double meanBoundedSlowdown,
        double utilisation,
        int skipped,
        SortedMap<String, Integer> unserved,
        List<User> users) {

    /**
     * @param share of all CPU time
     * @param contendedShare of the CPU time that was used while some job was waiting, which is what a policy divides
     */
    public record User(
            String user, int jobs, double share, double contendedShare, double meanWaitS, double meanBoundedSlowdown) {}

    public static Figures of(History history) {
        List<History.Served> served = history.served();
        double[] waits = served.stream()
                .mapToDouble(History.Served::waitSeconds)
                .sorted()
                .toArray();
        Period period = Period.of(List.of(history));
        double work = history.stretches().stream().mapToDouble(Figures::work).sum();
        return new Figures(
                history.policy(),
                history.cpus(),
                served.size(),
                mean(served, History.Served::waitSeconds),
                quantile(waits, 0.5),
                quantile(waits, 0.95),
                quantile(waits, 1),
                mean(served, History.Served::boundedSlowdown),
                part(work, (double) history.cpus() * (double) period.length()),
                history.skipped(),
                history.unserved(),
                usersOf(history));
    }

    public int unservedJobs() {
        return unserved.values().stream().mapToInt(Integer::intValue).sum();
    }

    Optional<User> user(String name) {
        return users.stream().filter(each -> each.user().equals(name)).findFirst();
    }

    private static List<User> usersOf(History history) {
        Contention contention = new Contention(history.served());
        Map<String, Double> shares = shares(history, Figures::work);
        Map<String, Double> contended = shares(
                history, stretch -> (double) stretch.cpus() * (double) contention.within(stretch.from(), stretch.to()));
        return history.served().stream().collect(Collectors.groupingBy(History.Served::user)).entrySet().stream()
                .map(own -> new User(
                        own.getKey(),
                        own.getValue().size(),
                        shares.getOrDefault(own.getKey(), 0.0),
                        contended.getOrDefault(own.getKey(), 0.0),
                        mean(own.getValue(), History.Served::waitSeconds),
                        mean(own.getValue(), History.Served::boundedSlowdown)))
                .sorted(Comparator.comparingDouble(User::share).reversed().thenComparing(User::user))
                .toList();
    }

    private static Map<String, Double> shares(History history, ToDoubleFunction<History.Stretch> size) {
        Map<String, Double> shares = history.stretches().stream()
                .collect(Collectors.groupingBy(History.Stretch::user, HashMap::new, Collectors.summingDouble(size)));
        double whole = shares.values().stream().mapToDouble(Double::doubleValue).sum();
        shares.replaceAll((user, own) -> part(own, whole));
        return shares;
    }

    private static double work(History.Stretch stretch) {
        return (double) stretch.cpus() * (double) (stretch.to() - stretch.from());
    }

    static double mean(List<History.Served> jobs, ToDoubleFunction<History.Served> figure) {
        return jobs.stream().mapToDouble(figure).average().orElse(0);
    }

    private static double part(double some, double whole) {
        return whole == 0 ? 0 : some / whole;
    }

    /** By nearest rank. */
    private static double quantile(double[] sorted, double part) {
        return sorted.length == 0 ? 0 : sorted[(int) Math.ceil(part * sorted.length) - 1];
    }
}
