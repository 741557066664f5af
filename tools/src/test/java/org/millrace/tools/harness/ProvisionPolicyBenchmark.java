package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.provision.Provision;

/**
 * Runs one mixed workload under each {@code provision_policy}, in virtual time. It is not part of the build:
 * {@code mvn test -pl tools -am -Dtest=ProvisionPolicyBenchmark -Dsurefire.failIfNoSpecifiedTests=false}.
 */
class ProvisionPolicyBenchmark {
    private static final int NODES = 32;
    private static final int JOBS = Integer.getInteger("jobs", 600);
    private static final long SEED = Long.getLong("seed", 1);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** A job arrives in about one minute of so many, which keeps some half of the nodes busy. */
    private static final int MINUTES_BETWEEN_JOBS = Integer.getInteger("minutesBetweenJobs", 6);

    private record Figures(long imageChanges, long firmwareChanges, long meanWaitSeconds) {}

    @Test
    void avoidingNeedsFewerChanges() {
        Figures aggressive = new Trial("aggressive_provision").run();
        Figures avoiding = new Trial("avoid_provision").run();

        System.out.printf(
                "%d jobs on %d nodes%naggressive_provision %s%navoid_provision      %s%n",
                JOBS, NODES, aggressive, avoiding);
        assertThat(avoiding.imageChanges() + avoiding.firmwareChanges())
                .isLessThan(aggressive.imageChanges() + aggressive.firmwareChanges());
    }

    private static final class Trial extends ProvisioningSite {
        private final Random random = new Random(SEED);
        private final Map<String, Instant> submitted = new LinkedHashMap<>();
        private final Map<String, Duration> lengths = new HashMap<>();
        private final Map<String, Instant> ends = new LinkedHashMap<>();
        private final Map<Provision, Instant> callsBegan = new HashMap<>();
        private Duration waited = Duration.ZERO;

        Trial(String policy) {
            for (int number = 1; number <= NODES; number++) {
                site.addHost("n" + number);
                setNode(
                        "n" + number,
                        "provision_enable=true",
                        "resources_available.aoe=rhel,sles,ubuntu",
                        "resources_available.ioe=flat,cache");
            }
            set(ObjectKind.SCHED, "default", "provision_policy=" + policy);
            set(ObjectKind.SERVER, "", "max_concurrent_provision=" + NODES);
            hooksAnswer(call -> Optional.of(DONE).filter(done -> hasTakenItsTime(call)));
        }

        private boolean hasTakenItsTime(Provision call) {
            long seconds = call.latestCall().values().keySet().stream()
                    .mapToLong(resource ->
                            ResourceCatalog.BUILT_IN.provisioned().get(resource).seconds())
                    .sum();
            return !callsBegan
                    .computeIfAbsent(call, first -> cluster.now())
                    .plusSeconds(seconds)
                    .isAfter(cluster.now());
        }

        Figures run() {
            while (lengths.size() < JOBS || !submitted.isEmpty() || !ends.isEmpty()) {
                if (lengths.size() < JOBS && random.nextInt(MINUTES_BETWEEN_JOBS) == 0) {
                    submit();
                }
                List.copyOf(ends.entrySet()).stream()
                        .filter(end -> !end.getValue().isAfter(cluster.now()))
                        .map(Map.Entry::getKey)
                        .forEach(job -> {
                            ends.remove(job);
                            qdel(job);
                        });
                noteStarts();
                cluster.pass(MINUTE);
                settle();
            }
            return new Figures(changesOf("aoe"), changesOf("ioe"), waited.toSeconds() / JOBS);
        }

        /** Of one to four nodes, for 10 to 60 minutes. Three in four name an image, and one in three a firmware mode. */
        private void submit() {
            String select = (1 + random.nextInt(4)) + ":ncpus=4"
                    + List.of("", ":aoe=rhel", ":aoe=sles", ":aoe=ubuntu").get(random.nextInt(4))
                    + List.of("", "", "", "", ":ioe=flat", ":ioe=cache").get(random.nextInt(6));
            String job = qsub("select=" + select);
            submitted.put(job, cluster.now());
            lengths.put(job, MINUTE.multipliedBy(10 + random.nextInt(51)));
        }

        private void noteStarts() {
            for (String job : List.copyOf(submitted.keySet())) {
                if (stateOf(job).equals("R42")) {
                    waited = waited.plus(Duration.between(submitted.remove(job), cluster.now()));
                    ends.put(job, cluster.now().plus(lengths.get(job)));
                }
            }
        }

        private long changesOf(String resource) {
            return calls.stream().filter(call -> call.contains(resource + "=")).count();
        }
    }
}
