package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.projections.Listener;
import org.millrace.projections.accounting.AccountingRecord;

/** The life of jobs and reservations that have alternatives, with the real owners. */
class AlternativesTest {
    private static final String N1_OR_N2 = "-l select=1:ncpus=4:host=n1||1:ncpus=4:host=n2";

    private final CommandSite pbs = new CommandSite();
    private final PartitionedSite site = pbs.site;

    private String choice(String job) {
        return pbs.show(job, "job_state", "selected_alternative", "selectedspec");
    }

    private void server(String setting) {
        site.set(ObjectKind.SERVER, "", setting);
    }

    private void label(String resource, String type, String... values) {
        site.create(ObjectKind.RESOURCE, resource, "type=" + type, "flag=h");
        for (int node = 0; node < values.length; node++) {
            site.set(ObjectKind.NODE, "n" + (node + 1), "resources_available." + resource + "=" + values[node]);
        }
    }

    @Test
    void theFirstThatFitsRuns() {
        String first = pbs.qsub("-l select=1:ncpus=4||1:ncpus=1");
        String second = pbs.qsub("-l select=1:ncpus=8||1:ncpus=1");
        String fourth = pbs.qsub("-l select=(1:ncpus=9||1:ncpus=2)+(1:mem=99gb||1:mem=1gb)");

        assertThat(choice(first)).isEqualTo("R 1 1:ncpus=4");
        assertThat(choice(second)).isEqualTo("R 2 1:ncpus=1");
        assertThat(pbs.show(second, "Resource_List.ncpus", "alternative_count")).isEqualTo("1 2");
        assertThat(choice(fourth)).isEqualTo("R 4 1:ncpus=2+1:mem=1gb");
        assertThat(pbs.show(fourth, "schedselect")).isEqualTo("1:ncpus=2+1:mem=1gb:ncpus=1");
        site.end(second);
        assertThat(pbs.type("qstat -xf " + second))
                .contains("job_state = F", "Alternative_List.1 = select=1:ncpus=8", "selected_alternative = 2");
        assertThat(pbs.refused(15003, "qalter -W selected_alternative=1 " + first))
                .contains("read only");
    }

    @Test
    void aWaitingJobShowsItsFirstAndSaysWhyEachWaits() {
        pbs.qsub("-l select=4:ncpus=4");
        String job = pbs.qsub("-l select=1:ncpus=8||1:ncpus=2");
        String hopeless = pbs.qsub("-l select=1:ncpus=8||1:ncpus=9");

        assertThat(choice(job) + " " + pbs.show(job, "Resource_List.ncpus")).isEqualTo("Q - - 8");
        assertThat(pbs.show(job, "comment"))
                .startsWith("Not Running: ")
                .isEqualTo(pbs.show(job, "alternative_comment.2"));
        assertThat(pbs.show(job, "alternative_comment.1")).startsWith("Can Never Run: ");
        assertThat(pbs.show(hopeless, "comment")).startsWith("Can Never Run: ").contains("R: 8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-l select=1:ncpus=8 -l walltime=600 --OR -l select=2:ncpus=4 -l walltime=900 --ALL -l place=scatter",
                "-l place=scatter -l jsonselect=[{'ncpus':8,'walltime':600},{'count':2,'ncpus':4,'walltime':900}]"
            })
    void theChosenOnesJobWideResourcesApplyAndAreAccounted(String options) {
        Map<Character, String> records = new TreeMap<>();
        site.cluster.truth().listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                records.put(record.type(), record.text());
            }
        });
        String job = pbs.qsub(options);
        assertThat(pbs.show(job, "exec_vnode", "Resource_List.walltime"))
                .isEqualTo("(n1:ncpus=4)+(n2:ncpus=4) 00:15:00");
        pbs.asRoot("qrerun -W force " + job);
        site.end(job);

        assertThat(records.get('Q'))
                .contains("alternative_count=2", "Resource_List.select=1:ncpus=8", "walltime=00:10:00")
                .doesNotContain("selected_alternative");
        for (char type : "SRE".toCharArray()) {
            assertThat(records.get(type))
                    .contains("selected_alternative=2", "Resource_List.select=2:ncpus=4", "walltime=00:15:00");
        }
    }

    @Test
    void theyShareOnePartition() {
        site.split();
        String job = pbs.qsub("-q q1 -l select=1:host=n1||3:ncpus=4||1:ncpus=4");

        assertThat(pbs.show(job, "selected_alternative", "exec_vnode")).isEqualTo("3 (n3:ncpus=4)");
    }

    @Test
    void aReservationTriesThemAllInOnePartitionBeforeTheNext() {
        site.split();

        assertThat(Stream.of("1:host=n3||1:host=n1", "3:ncpus=4||1:host=n4")
                        .map(select -> reserve("-R 1200 -D 60 -l select=" + select))
                        .map(id -> site.show(ObjectKind.RESERVATION, id, "selectedspec")))
                .containsExactly("1:host=n1", "1:host=n4");
    }

    @Test
    void defaultsGoToEachAlternative() {
        server("resources_default.walltime=60");
        server("default_qsub_arguments=-l cput=7");
        String job = pbs.qsub("-l select=1:ncpus=8,walltime=5,cput=5 --OR -l select=1");

        assertThat(pbs.show(job, "Resource_List.walltime", "Resource_List.cput"))
                .isEqualTo("00:01:00 00:00:07");
    }

    @Test
    void comparisonsPickNodesAndTakeNothing() {
        label("gen", "long", "1", "2", "3");
        label("ver", "string", "v9", "v10");
        server("default_chunk.gen=3");
        server("resources_max.gen=3");
        String between = pbs.qsub("-l select=1:gen>1:gen<3");
        site.unset(ObjectKind.SERVER, "", "default_chunk.gen");

        assertThat(pbs.show(between, "exec_vnode", "schedselect")).isEqualTo("(n2:ncpus=1) 1:gen>1:gen<3:ncpus=1");
        assertThat(site.hostOf(pbs.qsub("-l select=1:ver>v9"))).isEqualTo("n2");
        assertThat(site.hostOf(pbs.qsub("-l select=1:gen<99:host!=n1:vnode!=n2")))
                .isEqualTo("n3");
        assertThat(choice(pbs.qsub("-l select=3:gen!=1 -l place=scatter"))).isEqualTo("Q - -");
        assertThat(pbs.show(pbs.qsub("-l select=1:gen>3"), "comment"))
                .isEqualTo("Can Never Run: Insufficient amount of resource: gen (R: >3 A: 1,2,3 T: 1,2,3)");
    }

    @Test
    void comparisonsSurviveReleasingNodes() {
        label("gen", "long", "1", "2", "3");
        String job = pbs.qsub("-l select=2:gen>1:gen<9 -l place=scatter");
        pbs.type("pbs_release_nodes -j " + job + " -a");

        assertThat(pbs.show(job, "exec_vnode", "schedselect")).isEqualTo("(n2:ncpus=1) 1:ncpus=1:gen>1:gen<9");
    }

    @Test
    void runLimitsSkipOneAndChargeTheChosenOnly() {
        server("max_run_res.ncpus=[u:alice=10]");

        assertThat(choice(pbs.qsub("-l select=3:ncpus=4||2:ncpus=4"))).isEqualTo("R 2 2:ncpus=4");
        assertThat(choice(pbs.qsub("-l select=1:ncpus=2"))).isEqualTo("R - -");
    }

    @Test
    void queuedLimitsChargeTheMostOfEachResourceUntilTheJobEnds() {
        server("max_queued_res.ncpus=[u:alice=10]");
        pbs.refused(15143, "qsub -l select=3:ncpus=4||2:ncpus=4 -- x");
        String job = pbs.qsub("-l select=1:ncpus=1||2:ncpus=4");

        pbs.refused(15143, "qsub -l select=1:ncpus=3 -- x");
        site.end(job);
        site.pass(2);
        assertThat(choice(pbs.qsub("-l select=1:ncpus=3"))).isEqualTo("R - -");
    }

    @Test
    void aQueueMustTakeThemAll() {
        site.createQueue("small", "resources_max.ncpus=2");
        site.create(
                ObjectKind.QUEUE, "any", "queue_type=r", "enabled=t", "started=t", "route_destinations=small,workq");
        String job = pbs.qsub("-h -q any -l select=1||3");

        assertThat(pbs.show(job, "queue")).isEqualTo("workq");
        assertThat(pbs.refused(15036, "qsub -q small -l select=1||3 -- x")).contains("in alternative 2");
        site.createQueue("large", "resources_min.ncpus=2");
        assertThat(pbs.refused(15036, "qsub -q large -l select=3||1 -- x")).contains("in alternative 2");
        assertThat(pbs.run("qmove small " + job).err()).contains("violates queue and/or server resource limits");
    }

    @Test
    void aLowerLimitLeavesExistingJobsAlone() {
        String job = pbs.qsub("-h -l select=1||2||3");
        server("max_alternatives=2");
        pbs.type("qalter -l walltime=5 " + job);

        assertThat(pbs.alternativesOf(job)).hasSize(3);
        pbs.refused(15350, "qalter -l select=1||2||4 " + job);
        PartitionedSite.assertRefused(15014, () -> server("max_alternatives=257"));
        PartitionedSite.assertRefused(15014, () -> server("max_alternatives=0"));
    }

    @Test
    void aDecoyBuysNoPriority() {
        server("scheduling=false");
        site.set(ObjectKind.SCHED, "default", "job_sort_key=ncpus HIGH");
        String decoy = pbs.qsub("-l select=1:ncpus=99||1:ncpus=2:host=n1");
        String honest = pbs.qsub("-l select=1:ncpus=3:host=n1");
        server("scheduling=true");

        assertThat(pbs.show(decoy, "job_state") + pbs.show(honest, "job_state")).isEqualTo("QR");
    }

    @Test
    void aLaterOneWaitsItsTimeAndARequeuedJobChoosesAfresh() {
        String filler = pbs.qsub("-l select=1:ncpus=4:host=n1");
        String job = pbs.qsub("-l select=1:host=n1 --OR -l select=1:host=n2 -l alt_wait=20");
        site.pass(19);
        assertThat(choice(job)).isEqualTo("Q - -");
        assertThat(pbs.show(job, "alternative_comment.2")).contains("alt_wait");
        site.pass(1);
        assertThat(choice(job)).isEqualTo("R 2 1:host=n2");

        site.end(filler);
        server("scheduling=false");
        pbs.asRoot("qrerun -W force " + job);
        assertThat(choice(job)).isEqualTo("Q - -");
        server("scheduling=true");
        assertThat(choice(job)).isEqualTo("R 1 1:host=n1");
    }

    @Test
    void theWaitCountsFromWhenTheJobBecameEligible() {
        String job = pbs.qsub("-h -l select=1:ncpus=8 --OR -l select=1,alt_wait=5");
        site.pass(6);
        pbs.type("qrls " + job);
        site.pass(4);
        assertThat(pbs.show(job, "comment")).startsWith("Not Running: ");
        site.pass(1);
        assertThat(choice(job)).isEqualTo("R 2 1");
    }

    @Test
    void eachSubjobChoosesAndARestartChangesNothing() {
        String array = pbs.qsub("-J 1-3 " + N1_OR_N2);
        site.cluster.shards().forEach(SimulatedShard::restart);
        site.pass(2);

        assertThat(IntStream.rangeClosed(1, 3).mapToObj(index -> choice(array.replace("[]", "[" + index + "]"))))
                .containsExactly("R 1 1:ncpus=4:host=n1", "R 2 1:ncpus=4:host=n2", "Q - -");
        assertThat(choice(array)).isEqualTo("B - -");
    }

    @Test
    void qalterReplacesTheListOrSetsAResourceInAll() {
        String job = pbs.qsub("-h -l select=1,walltime=10,cput=60 --OR -l select=2,walltime=20,cput=1:00");

        pbs.type("qalter -l software=x " + job);
        assertThat(pbs.alternativesOf(job)).allMatch(argument -> argument.contains("software=x"));
        pbs.type("qalter -l select=3 --OR -l select=4,cput=1 --ALL -l software= " + job);
        assertThat(pbs.alternativesOf(job)).containsExactly("select=3,cput=00:01:00", "select=4,cput=00:00:01");
        pbs.type("qalter -l job_wide=cput=2||cput=2+walltime=3 " + job);
        assertThat(pbs.alternativesOf(job))
                .containsExactly("select=3,cput=00:00:02", "select=4,cput=00:00:02,walltime=00:00:03");
        pbs.type("qalter -l jsonselect=[{'count':5},{'count':6}] " + job);
        assertThat(pbs.alternativesOf(job)).containsExactly("select=5,cput=00:00:02", "select=6,cput=00:00:02");
        pbs.refused(15014, "qalter -l alt_wait=5 " + job);
        pbs.type("qalter -l select=7 " + job);
        assertThat(pbs.show(job, "alternative_count", "Resource_List.select", "Resource_List.cput"))
                .isEqualTo("- 7 00:00:02");
    }

    @Test
    void aStartedJobChangesOnlyInItsChosenOne() {
        String job = pbs.qsub("-l select=1:ncpus=8||1:ncpus=1 -l walltime=60");
        pbs.type("qalter -l walltime=30 " + job);

        assertThat(pbs.alternativesOf(job))
                .containsExactly("select=1:ncpus=8,walltime=00:01:00", "select=1:ncpus=1,walltime=00:00:30");
        assertThat(pbs.show(job, "Resource_List.walltime")).isEqualTo("00:00:30");
        for (String change : List.of("select=1||2", "walltime=1 --OR -l walltime=2", "jsonselect=[{'walltime':1}]")) {
            assertThat(pbs.refused(15015, "qalter -l " + change + " " + job)).contains("while job running");
        }
    }

    @Test
    void qrunTriesThemInOrderOrTakesTheOneNamed() {
        server("scheduling=false");
        List<String> jobs = Stream.generate(
                        () -> pbs.qsub("-l select=1:ncpus=5 --OR -l select=1:ncpus=2,alt_wait=99 --OR -l select=1"))
                .limit(4)
                .toList();
        pbs.user = SimulatedCluster.ROOT;

        assertThat(pbs.refused(2, "qrun --alternative 4 " + jobs.get(0))).contains("alternatives 1 to 3");
        pbs.type("qrun " + jobs.get(0));
        pbs.type("qrun -H n2 " + jobs.get(1));
        pbs.type("qrun -H n3 --alternative 2 " + jobs.get(2));
        pbs.type("qrun --alternative 3 " + jobs.get(3));
        assertThat(jobs.stream().map(job -> pbs.show(job, "selected_alternative", "exec_vnode")))
                .containsExactly("2 (n1:ncpus=2)", "1 (n2:ncpus=5)", "2 (n3:ncpus=2)", "3 (n1:ncpus=1)");
    }

    @Test
    void aTopJobShowsWhichOneItIsExpectedToGet() {
        site.set(ObjectKind.SCHED, "default", "strict_ordering=true");
        pbs.qsub("-l select=4:ncpus=4,walltime=100");

        assertThat(pbs.show(pbs.qsub("-l select=1:ncpus=8||1:ncpus=4||1"), "estimated.alternative"))
                .isEqualTo("2");
    }

    @Test
    void aReservationIsConfirmedWithTheFirstThatFitsAndKeepsIt() {
        label("gen", "long", "1", "2", "3", "4");
        String id = reserve("-R 1200 -D 60 -l select=5:ncpus=4||2:ncpus=4:gen>2");
        String blocked = reserve("-R 1200 -l select=3:ncpus=4 --OR -l select=1:ncpus=4 --ALL -l walltime=60");

        assertThat(pbs.type("pbs_rstat -f " + id))
                .contains("alternative_count = 2", "Alternative_List.1 = select=5:ncpus=4", "selected_alternative = 2")
                .contains("selectedspec = 2:ncpus=4:gen>2", "Resource_List.ncpus = 8", "(n3:ncpus=4)+(n4:ncpus=4)");
        pbs.type("pbs_ralter -I 5 -R 1300 -D 60 " + blocked);
        assertThat(site.show(ObjectKind.RESERVATION, blocked, "selected_alternative"))
                .isEqualTo("2");
        assertThat(pbs.run("pbs_rsub -I 5 -R 1200 -D 60 -l select=5:ncpus=4||4:ncpus=4")
                        .out())
                .doesNotContain(" CONFIRMED");
        pbs.refused(15086, "pbs_rsub -R 1200 -l select=1,walltime=5 --OR -l select=1,walltime=6");
    }

    @Test
    void aReservationsAlternativesMayDifferInLicences() {
        site.create(ObjectKind.RESOURCE, "lic", "type=long", "flag=q");
        server("resources_available.lic=2");
        String id = reserve("-R 1200 -D 60 -l jsonselect=[{'ncpus':1,'lic':3},{'ncpus':2,'lic':2}]");

        assertThat(site.show(ObjectKind.RESERVATION, id, "Resource_List.lic")).isEqualTo("2");
    }

    @Test
    void aStandingReservationNeedsOneThatFitsEveryOccurrence() {
        reserve("-R 202601021200 -D 60 -l select=1:ncpus=4");
        ReservationSite words = new ReservationSite();
        Map<String, String> daily = words.wish(
                12 * 3600, 60, "4:ncpus=4||3:ncpus=4", "reserve_rrule=FREQ=DAILY;COUNT=2", "reserve_timezone=UTC");
        String id =
                site.call(new Call.SubmitReservation(daily, "", List.of(), 5)).replace(" CONFIRMED", "");

        assertThat(site.show(ObjectKind.RESERVATION, id, "selected_alternative"))
                .isEqualTo("2");
    }

    private String reserve(String options) {
        String answer = pbs.type("pbs_rsub -I 5 " + options);
        assertThat(answer).endsWith(" CONFIRMED");
        return answer.replace(" CONFIRMED", "");
    }
}
