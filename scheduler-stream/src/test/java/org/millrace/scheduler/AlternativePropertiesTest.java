package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Random workloads of jobs with several requests, under each kind of order. */
class AlternativePropertiesTest {
    private static final List<String> POLICIES = List.of(
            "",
            "job_sort_formula=ncpus",
            "fair_share=True",
            "job_sort_formula=walltime",
            "strict_ordering=True",
            "strict_ordering=True backfill_depth=3",
            "strict_ordering=True backfill_depth=0",
            "strict_ordering=True backfill_depth=0 job_sort_formula=ncpus",
            "strict_ordering=True backfill_depth=2 job_sort_formula=ncpus",
            "strict_ordering=True backfill_depth=1 job_sort_formula=-ncpus");
    private static final List<String> HOPELESS = List.of(
            "select=1:ncpus=99 walltime=1",
            "select=1:ncpus=1:gen>7 walltime=1",
            "select=1:ncpus=1:host=none alt_wait=15");
    private static final int JOBS = 14;
    private static final int TICK_SECONDS = 10;

    /** @param request from 0 */
    private record Start(JobId job, int request, int second) {}

    @Property(seed = "21", tries = 60)
    void exactlyOneAlternativeStartsAndNotBeforeItIsEligible(@ForAll long seed) {
        Run run = new Run(seed, false);

        for (Candidate job : run.offered) {
            assertThat(run.starts.stream().filter(start -> start.job().equals(job.job())))
                    .hasSize(job.job().array() ? 3 : 1)
                    .allMatch(start -> start.second()
                            >= job.eligibleSince()
                                    .plus(Alternatives.waitOf(job.requests(), start.request()))
                                    .getEpochSecond());
        }
    }

    @Property(seed = "22", tries = 90)
    void appendingOneThatCanNeverRunChangesNoStart(@ForAll long seed) {
        assertThat(new Run(seed, true).starts).containsExactlyInAnyOrderElementsOf(new Run(seed, false).starts);
    }

    /** Jobs come over time and run for their whole walltimes, until all have started. */
    private static final class Run {
        final List<Candidate> offered = new ArrayList<>();
        final List<Start> starts = new ArrayList<>();
        private final SchedulerRig rig = new SchedulerRig(3);
        private final SortedMap<Long, Long> endsOfAllocations = new TreeMap<>();

        Run(long seed, boolean withHopeless) {
            Random random = new Random(seed);
            Random extras = new Random(seed + 1);
            rig.configure(Samples.object(ObjectKind.SCHED, "default", POLICIES.get(random.nextInt(POLICIES.size()))));
            for (int second = 0;
                    offered.size() < JOBS || rig.state().backlog().classes().size() > 0;
                    second += TICK_SECONDS) {
                assertThat(second).as("the time by which all have started").isLessThan(5000);
                endDue(second);
                for (int left = random.nextInt(5); left > 0 && offered.size() < JOBS; left--) {
                    List<String> requests = requests(random);
                    if (withHopeless && extras.nextBoolean()) {
                        requests.add(HOPELESS.get(extras.nextInt(HOPELESS.size())));
                    }
                    submit(requests, random, second);
                }
                rig.pass(TICK_SECONDS - 1);
                noteStarts(second);
                rig.pass(1);
            }
            noteStarts(5000);
        }

        private static List<String> requests(Random random) {
            List<String> requests = new ArrayList<>();
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                requests.add("select=" + (1 + random.nextInt(3)) + ":ncpus=" + (2 << random.nextInt(2)) + " walltime="
                        + TICK_SECONDS * (1 + 3 * random.nextInt(2))
                        + (!requests.isEmpty() && random.nextInt(4) == 0 ? " alt_wait=30" : ""));
            }
            return requests;
        }

        private void submit(List<String> requests, Random random, int second) {
            long number = offered.size() + 1L;
            JobId id = random.nextInt(6) == 0 ? JobId.ofArray(number) : JobId.of(number);
            List<Request> built = requests.stream().map(Samples::request).toList();
            Tally.Holder holder = Samples.holder("workq", "user" + random.nextInt(2));
            Candidate job = new Candidate(id, 1, holder, number, 0, Instant.ofEpochSecond(second), built, true);
            offered.add(job);
            rig.offer(job, id.array() ? 3 : 1);
            rig.pass(0);
        }

        private void endDue(int second) {
            List<Long> due = endsOfAllocations.keySet().stream()
                    .filter(id -> endsOfAllocations.get(id) == second)
                    .toList();
            rig.send(new SchedulerCommand.Free(due));
            rig.pass(0);
        }

        private void noteStarts(int second) {
            for (JobCommand.Start start : rig.sent(JobCommand.Start.class)) {
                for (Allocation allocation : start.allocations()) {
                    Request request = offered.get((int) start.job().number() - 1)
                            .requests()
                            .get(allocation.request());
                    long end = second
                            + ValueType.DURATION.amount(request.resources().get("walltime"));
                    if (endsOfAllocations.putIfAbsent(allocation.id(), end) == null) {
                        starts.add(new Start(start.job(), allocation.request(), second));
                    }
                }
            }
        }
    }
}
