package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Explanation.Basis;
import org.millrace.model.status.Explanation.Cause;
import org.millrace.model.status.Explanation.Removal;
import org.millrace.projections.ReadModel;
import org.millrace.projections.why.Explainer;
import org.millrace.projections.why.Hindsight;
import org.millrace.schemas.envelope.ShardId;

/** {@code millrace why}, on four nodes of four CPUs. */
class WhyTest {
    private static final String ALL_FOR_AN_HOUR = "-l select=4:ncpus=4,walltime=1:00:00";

    private final CommandSite desk = new CommandSite();
    private final PartitionedSite site = desk.site;
    private final long began = site.cluster.now().getEpochSecond();

    @Test
    void countsTheVnodesThatEachConstraintOfEachAlternativeRemoves() {
        site.create(ObjectKind.RESOURCE, "gen", "type=long", "flag=h");
        Stream.of("n2", "n3", "n4").forEach(node -> site.set(ObjectKind.NODE, node, "resources_available.gen=3"));
        desk.asRoot("pbsnodes -o n2");
        desk.qsub("-l select=1:ncpus=3:host=n3,walltime=600");
        String job = desk.qsub("-l select=2:ncpus=4:gen>=3,walltime=60 --OR -l select=1:ncpus=9");

        Explanation why = desk.why(job);

        assertThat(why.cause()).isEqualTo(Cause.RESOURCES);
        assertThat(why.alternatives().get(0).chunks())
                .containsExactly(new Explanation.Chunks(
                        2,
                        4,
                        List.of(
                                new Removal("without gen>=3", 1),
                                new Removal("offline", 1),
                                new Removal("too busy for ncpus=4", 1)),
                        1,
                        1));
        assertThat(why.alternatives().get(1).cause()).isEqualTo(Cause.NEVER);
        assertThat(why.alternatives().get(1).chunks().get(0).removed())
                .containsExactly(new Removal("too small for ncpus=9", 4));
        assertThat(why.start())
                .isEqualTo(new Explanation.Start(Basis.PLANNED, began + 600, 1, "(n3:ncpus=4)+(n4:ncpus=4)"));
        assertThat(desk.run(List.of("millrace why", job)).out()).startsWith(why.summary() + "\n  It is number 1 of 1 ");
    }

    @Test
    void theRankFollowsThePolicyAndTheStartFollowsTheJobsAhead() {
        desk.qsub(ALL_FOR_AN_HOUR);
        String first = desk.qsub(ALL_FOR_AN_HOUR);
        desk.qsub("-J 1-2 " + ALL_FOR_AN_HOUR);
        String last = desk.qsub("-p 5 " + ALL_FOR_AN_HOUR);
        assertThat(desk.why(last).rank()).isEqualTo(new Explanation.Rank("pbs-default", 3, 3));
        assertStart(last, Basis.PLANNED, 4 * 3600);

        site.set(ObjectKind.SCHED, "default", "job_sort_key=job_priority HIGH", "strict_ordering=true");

        assertThat(desk.why(first).rank()).extracting(Explanation.Rank::place).isEqualTo(2);
        assertStart(last, Basis.PROMISED, 3600);
        assertStart(first, Basis.PLANNED, 2 * 3600);
    }

    @Test
    void aJobThatHasJustMovedBackIsNotAheadOfItself() {
        desk.qsub(ALL_FOR_AN_HOUR);
        String first = desk.qsub(ALL_FOR_AN_HOUR);
        desk.qsub(ALL_FOR_AN_HOUR);
        String last = desk.qsub(ALL_FOR_AN_HOUR);
        desk.asRoot("qorder " + first + " " + last);
        site.cluster.stall(ShardId.scheduler("pbs-default"), true);

        desk.asRoot("qorder " + first + " " + last);

        assertThat(desk.why(last).rank()).isEqualTo(new Explanation.Rank("pbs-default", 3, 3));
    }

    @Test
    void behindMuchWorkTheStartIsRoughAndBehindEndlessJobsUnknown() {
        String running = desk.qsub(ALL_FOR_AN_HOUR);
        desk.qsub("-J 1-400 -l ncpus=4,walltime=1:00:00");
        String job = desk.qsub("-l ncpus=1,walltime=60");
        assertStart(job, Basis.ROUGH, 101 * 3600);

        desk.asRoot("qalter -l walltime=1000000:00:00 " + running);

        assertThat(desk.why(job).start()).isNull();
        assertThat(desk.why(job).lines()).last().asString().contains("no walltime");
    }

    @Test
    void namesTheJobForWhichTheRoomIsKeptOnlyToThoseWhoMaySeeIt() {
        site.set(ObjectKind.SCHED, "default", "strict_ordering=true");
        desk.qsub("-l ncpus=1,walltime=600");
        String top = desk.asRoot("qsub " + ALL_FOR_AN_HOUR + " -- /bin/true");
        String job = desk.qsub("-l ncpus=1,walltime=601");
        assertBecause(job, Cause.ORDER, "it would delay job " + top);
        site.set(ObjectKind.SCHED, "default", "backfill_depth=0");
        assertBecause(job, Cause.ORDER, "lets nothing overtake job " + top);

        site.set(ObjectKind.SERVER, "", "query_other_jobs=false");

        assertThat(desk.why(job).toString()).contains("another user's job").doesNotContain(top);
        PartitionedSite.assertRefused(PbsError.UNAUTHORIZED.code(), () -> desk.why(top));
    }

    @Test
    void namesAnInvisibleResourceOnlyToThoseWhoMaySeeIt() {
        site.create(ObjectKind.RESOURCE, "tokens", "type=long", "flag=qi");
        site.set(ObjectKind.SERVER, "", "resources_available.tokens=1", "resources_default.tokens=1");
        desk.qsub("-l ncpus=1");
        String job = desk.qsub("-l ncpus=1");

        assertThat(desk.why(job).toString())
                .contains("it lacks a hidden resource")
                .doesNotContain("tokens");
        assertThat(desk.asRoot("qsub --dry-run -- /bin/true")).contains("it asks for tokens=1");
    }

    @Test
    void namesAPlacementSetOnlyToThoseWhoMaySeeItsResource() {
        site.create(ObjectKind.RESOURCE, "cage", "type=string", "flag=hi");
        Stream.of("n1", "n2").forEach(node -> site.set(ObjectKind.NODE, node, "resources_available.cage=a"));
        Stream.of("n3", "n4").forEach(node -> site.set(ObjectKind.NODE, node, "resources_available.cage=b"));
        site.set(ObjectKind.SERVER, "", "node_group_key=cage", "node_group_enable=True");
        desk.qsub("-l select=1:ncpus=4:host=n1");
        desk.qsub("-l select=1:ncpus=4:host=n3");
        String job = desk.qsub("-l select=2:ncpus=4");

        assertThat(desk.why(job).toString())
                .contains("no single placement set has room")
                .doesNotContain("cage");
        desk.user = SimulatedCluster.ROOT;
        assertBecause(job, Cause.RESOURCES, "the smallest that would do is cage=");
    }

    @Test
    void planningThePastIsBoundedByThePresentsClock() {
        desk.qsub(ALL_FOR_AN_HOUR);
        desk.qsub(ALL_FOR_AN_HOUR);
        String job = desk.qsub(ALL_FOR_AN_HOUR);
        Instant moment = site.cluster.now();
        Iterator<Instant> seconds =
                Stream.iterate(moment, time -> time.plusSeconds(1)).iterator();
        ReadModel past = new ReadModel(SimulatedCluster.LAYOUT, Follower.factsBy(seconds::next))
                .pastFrom(site.cluster.truth().checkpoint(), Follower.factsBy(() -> moment));

        Explanation why = past.examine(desk.user, evidence -> new Explainer(evidence).why(job));

        assertStart(job, Basis.PLANNED, 2 * 3600);
        assertThat(why.asOf()).isEqualTo(moment.getEpochSecond());
        assertThat(why.start()).extracting(Explanation.Start::basis).isEqualTo(Basis.ROUGH);
    }

    @Test
    void givesALimitWithItsFigures() {
        site.set(ObjectKind.QUEUE, "workq", "max_run_res.ncpus=[u:PBS_GENERIC=5]");
        desk.qsub("-l ncpus=4,walltime=600");
        String job = desk.qsub("-l ncpus=2");

        assertBecause(job, Cause.LIMIT, "queue workq limits user alice to ncpus=5, with 4 in use and 2 asked for");
        assertStart(job, Basis.PLANNED, 600);
        assertBecause(desk.qsub("-l select=2:ncpus=3"), Cause.NEVER, "6 asked for");
    }

    @Test
    void doesNotBlameAReservationForAPoolThatIsShort() {
        site.create(ObjectKind.RESOURCE, "seats", "type=long", "flag=q");
        site.set(ObjectKind.SERVER, "", "resources_available.seats=1");
        desk.type("pbs_rsub -R 202601020000 -D 600 -I 5 -l ncpus=1");
        desk.qsub("-l seats=1");
        String job = desk.qsub("-l seats=1");

        assertBecause(job, Cause.RESOURCES, "it asks for seats=1, and the server has 0 free, of 1");
        assertThat(desk.why(job).alternatives().get(0).obstacles()).hasSize(1);
    }

    @Test
    void saysWhenAWindowOpens() {
        site.create(ObjectKind.TIME_WINDOW, "night", "start=20260101T200000", "duration=3600", "timezone=UTC");
        site.set(ObjectKind.QUEUE, "workq", "time_window=night");
        String job = desk.qsub("-l walltime=60");

        assertBecause(job, Cause.WINDOW, "only in time window night; its next chance is at");
        assertStart(job, Basis.PLANNED, 20 * 3600);
    }

    @Test
    void tellsOfAllThatIsOnTheJobsOwnSide() {
        String parent = desk.qsub("-l ncpus=1");
        String job = desk.qsub("-h -a 202701010000 -W depend=afterok:" + parent);

        assertBecause(job, Cause.HOLD, "a user hold");
        assertThat(String.join("\n", desk.why(job).lines()))
                .contains(
                        "job " + parent + " (running) to succeed",
                        "not to start before 202",
                        "Otherwise it could start now");
        assertThat(desk.why(job).start()).isNull();
        String array = desk.qsub("-J 1-9%2");
        assertBecause(array.replace("[]", "[9]"), Cause.LIMIT, "only 2 subjobs at once");
    }

    @Test
    void tellsOfStoppedQueuesAndOfReservationsThatHaveNotBegun() {
        desk.asRoot("qstop workq");
        assertBecause(desk.qsub("-l ncpus=1"), Cause.STOPPED, "queue workq is stopped");

        String queue = ReservationSite.queueOf(desk.type("pbs_rsub -R 202601020000 -D 600 -I 5 -l ncpus=1"));
        assertBecause(desk.qsub("-q " + queue), Cause.WINDOW, "its reservation " + queue + " begins at");
    }

    @ParameterizedTest
    @CsvSource({"QUEUE, workq, started=false", "SCHED, default, scheduling=false"})
    void aStoppedJobIsGivenNoStartAndRunningJobsAreNotBlamed(ObjectKind kind, String name, String stop) {
        site.set(ObjectKind.SCHED, "default", "strict_ordering=true");
        desk.qsub(ALL_FOR_AN_HOUR);
        String top = desk.qsub(ALL_FOR_AN_HOUR);

        site.set(kind, name, stop);

        assertThat(desk.why(top).cause()).isEqualTo(Cause.STOPPED);
        assertNoStart(top, "its queue and its scheduler are both started");
        assertNoStart(desk.qsub("-l ncpus=99"), "even if all running jobs ended");
    }

    @Test
    void theJobsOfAStoppedQueueAreAheadOfNobody() {
        site.createQueue("shut", "started=false");
        desk.qsub(ALL_FOR_AN_HOUR);
        desk.qsub("-q shut -J 1-400 " + ALL_FOR_AN_HOUR);
        String job = desk.qsub(ALL_FOR_AN_HOUR);

        assertThat(desk.why(job).rank()).isEqualTo(new Explanation.Rank("pbs-default", 1, 1));
        assertStart(job, Basis.PLANNED, 3600);
    }

    @Test
    void foreseesNoStartForWhatAnotherPartitionHoldsOrAScriptCounts() {
        site.split();
        site.create(ObjectKind.RESOURCE, "seats", "type=long", "flag=q");
        site.create(ObjectKind.RESOURCE, "keys", "type=long");
        site.set(ObjectKind.SERVER, "", "resources_available.seats=1");
        site.set(ObjectKind.SCHED, "default", "server_dyn_res=keys !/bin/true");
        desk.qsub("-q q1 -l seats=1,walltime=600");

        assertNoStart(desk.qsub("-l seats=1"), "other partitions use");
        assertNoStart(desk.qsub("-l keys=1"), "a script counts");
    }

    @Test
    void foreseesNoStartOnceTheLastWindowHasClosed() {
        site.create(ObjectKind.TIME_WINDOW, "over", "start=20250101T200000", "duration=3600", "timezone=UTC");
        site.set(ObjectKind.QUEUE, "workq", "time_window=over");

        assertNoStart(desk.qsub("-l walltime=60"), "no stretch of time is in sight");
    }

    @Test
    void withoutBackfillAJobIsNotExpectedBeforeThoseAheadOfIt() {
        site.set(ObjectKind.SCHED, "default", "strict_ordering=true", "backfill_depth=0");
        desk.qsub("-l ncpus=1,walltime=600");
        desk.qsub("-l select=4:ncpus=3+1:ncpus=1:host=n1,walltime=60");

        assertStart(desk.qsub("-l ncpus=1,walltime=60"), Basis.PLANNED, 600);
    }

    @Test
    void tellsOfProvisioningAndSuspension() {
        ProvisioningSite images = new ProvisioningSite();
        images.hooksAnswer(ProvisioningSite.AFTER_REBOOT);
        String changing = images.qsub("select=1:aoe=rhel:host=n1");
        String stopped = images.qsub("select=1:host=n3");
        images.call(new Call.SignalJob(stopped, "suspend"));
        Function<String, Explanation> why = job ->
                images.cluster.truth().examine(SimulatedCluster.ROOT, evidence -> new Explainer(evidence).why(job));

        assertThat(why.apply(changing).cause()).isEqualTo(Cause.PROVISIONING);
        assertThat(why.apply(changing).lines()).contains("Vnode n1 is to get aoe=rhel, and is rebooting.");
        assertThat(why.apply(stopped).summary()).endsWith("it was suspended, until qsig -s resume.");
    }

    @Test
    void aJobThatHasStartedIsExplainedFromTheEndOfItsWait() {
        String first = desk.qsub(ALL_FOR_AN_HOUR);
        String job = desk.qsub("-l ncpus=1");
        site.pass(9);
        Explanation then = desk.why(job);
        site.pass(1);
        site.end(first);
        Function<String, List<Instant>> moment =
                id -> site.cluster.truth().examine(desk.user, evidence -> new Explainer(evidence).lateInItsWait(id));

        Explanation why = Hindsight.of(desk.why(job), then);

        assertThat(moment.apply(job))
                .containsExactly(Instant.ofEpochSecond(began + 9), Instant.ofEpochSecond(began + 6));
        assertThat(moment.apply(first)).as("of a job that did not wait").isEmpty();
        assertThat(why.summary()).endsWith("10 s after it was submitted, having last waited for resources.");
        assertThat(why.lines()).contains("  Of 4 vnodes: 4 too busy for ncpus=1; none left.");
    }

    @Test
    void refusesWhatIsNotOneJob() {
        String array = desk.qsub("-J 1-3");

        PartitionedSite.assertRefused(PbsError.UNKNOWN_JOB.code(), () -> desk.why("99"));
        PartitionedSite.assertRefused(PbsError.UNKNOWN_JOB.code(), () -> desk.why(array.replace("[]", "[4]")));
        PartitionedSite.assertRefused(PbsError.INVALID_REQUEST.code(), () -> desk.why(array.replace("[]", "[1-2]")));
        PartitionedSite.assertRefused(PbsError.INVALID_REQUEST.code(), () -> desk.why("seven"));
    }

    private void assertBecause(String job, Cause cause, String words) {
        Explanation why = desk.why(job);
        assertThat(why.summary()).contains(words);
        assertThat(why.cause()).isEqualTo(cause);
    }

    private void assertNoStart(String job, String words) {
        assertThat(desk.why(job).start()).isNull();
        assertThat(desk.why(job).lines()).last().asString().contains(words);
    }

    private void assertStart(String job, Basis basis, long afterSeconds) {
        assertThat(desk.why(job).start())
                .extracting(Explanation.Start::basis, Explanation.Start::at)
                .containsExactly(basis, began + afterSeconds);
    }
}
