package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.BOB;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.START;
import static org.millrace.projections.MemoryCluster.USED;
import static org.millrace.projections.MemoryCluster.pairs;
import static org.millrace.projections.MemoryCluster.ref;
import static org.millrace.projections.MemoryCluster.values;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.job.JobCommand;

class JobStatusTest {
    private static final Query JOBS = Query.all(ObjectKind.JOB);

    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void aRunningJobShowsWhereItRunsAndItsLastSample() {
        String id = cluster.submit(ALICE, "Job_Name=wide", "-l select=2:ncpus=2:mem=1gb", "-l place=scatter");
        cluster.samples.put(cluster.model.runsOf("n1").runs().get(0).id(), USED);

        assertThat(cluster.job(id))
                .containsAllEntriesOf(pairs(
                        "Job_Name=wide",
                        "Job_Owner=alice@head",
                        "job_state=R",
                        "substate=42",
                        "queue=workq",
                        "server=head",
                        "exec_host=n1/0*2+n2/0*2",
                        "Resource_List.mem=2gb",
                        "resources_used.cput=00:00:05",
                        "resources_used.cpupercent=50",
                        "resources_used.ncpus=4",
                        "session_id=4711",
                        "run_count=1",
                        "stime=" + START.getEpochSecond()))
                .doesNotContainKeys("Exit_status", "obittime", "submit_queue", "euser");
        assertThat(cluster.job(id).keySet()).startsWith("Job_Name", "Job_Owner").endsWith("owning_server_info");
    }

    @Test
    void aFinishedJobIsOnlyInHistoryUntilItIsPurged() {
        String id = cluster.submit(ALICE);
        cluster.end(id, 3);

        assertThat(cluster.names(JOBS)).isEmpty();
        assertThat(missing(JOBS, id)).containsExactly(PbsError.JOB_FINISHED);
        assertThat(cluster.job(id))
                .containsAllEntriesOf(pairs(
                        "job_state=F", "substate=93", "Exit_status=3", "resources_used.mem=2kb", "Stageout_status=1"));

        cluster.pass(Duration.ofDays(29));
        assertThat(missing(JOBS.with(Query.Option.HISTORY), id)).containsExactly(PbsError.UNKNOWN_JOB);
        assertThat(cluster.heard).anyMatch(news -> news.startsWith("released alice/"));
    }

    @Test
    void withHistoryOffOnlyWhoeverWaitedSeesTheResult() {
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "job_history_enable=false");
        String id = cluster.submit(ALICE);
        cluster.end(id, 7);

        assertThat(cluster.job(id)).containsEntry("Exit_status", "7");
        assertThat(missing(JOBS, id)).containsExactly(PbsError.UNKNOWN_JOB);
        assertThatThrownBy(() -> cluster.names(JOBS.with(Query.Option.HISTORY)))
                .hasMessage(PbsError.HISTORY_OFF.text());
    }

    @Test
    void aWaitingJobHasItsSchedulersReason() {
        String id = cluster.submit(ALICE, "-l select=1:ncpus=5");

        assertThat(cluster.job(id).get("comment")).startsWith("Can Never Run").contains("ncpus");
    }

    @Test
    void bothSidesOfADependencyShowIt() {
        String first = cluster.submit(ALICE);
        String second = cluster.submit(ALICE, "depend=afterok:" + first);

        assertThat(cluster.job(first)).containsEntry("depend", "beforeok:" + second + "@head");
        assertThat(cluster.job(second))
                .containsEntry("depend", "afterok:" + first + "@head")
                .containsEntry("Hold_Types", "s");
        cluster.end(first, 0);
        assertThat(cluster.job(second)).doesNotContainKey("depend");
    }

    @Test
    void onlyTheOwnerAndManagersSeeThePayload() {
        Query named = JOBS.named(List.of(cluster.submit(ALICE)));

        assertThat(values(cluster.list(named, BOB).get(0)).keySet())
                .noneMatch(name -> name.matches("Variable_List.*|Submit_arguments|executable|argument_list"));
        assertThat(cluster.list(JOBS.where(Criterion.is("Variable_List.TOKEN", "007")), BOB))
                .isEmpty();
        cluster.list(named, new Identity("alice", "n1", ALICE.groups()));
        cluster.list(named.showing(List.of("job_state")), ALICE);
        assertThat(cluster.payloadReads).isEmpty();

        assertThat(cluster.list(named, ROOT).get(0).attributes())
                .contains(
                        new Attribute("Variable_List.TOKEN", "007", ValueType.STRING),
                        new Attribute("Variable_List.PBS_O_QUEUE", "workq", ValueType.STRING),
                        new Attribute("executable", "/bin/sleep", ValueType.STRING));
        assertThat(cluster.payloadReads).hasSize(1);
    }

    @Test
    void othersJobsCanBeHidden() {
        String id = cluster.submit(BOB);
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "query_other_jobs=false");

        assertThat(cluster.names(JOBS)).isEmpty();
        assertThat(missing(JOBS, id)).containsExactly(PbsError.UNAUTHORIZED);
        assertThat(cluster.list(JOBS, BOB)).hasSize(1);
        assertThat(cluster.list(JOBS, ROOT)).hasSize(1);
    }

    @Test
    void anInvisibleResourceIsNeitherShownNorSearchable() {
        cluster.manage(Verb.CREATE, ObjectKind.RESOURCE, "cost", "type=long", "flag=i");
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "resources_default.cost=5");
        String id = cluster.submit(ALICE);
        Query costly = JOBS.where(Criterion.is("Resource_List.cost", "5"));

        assertThat(cluster.job(id)).doesNotContainKey("Resource_List.cost");
        assertThat(cluster.list(costly, ALICE)).isEmpty();
        assertThat(cluster.list(costly, ROOT).get(0).attributes())
                .contains(new Attribute("Resource_List.cost", "5", ValueType.LONG));
    }

    @Test
    void historyKeepsAValueAsTextIfItsResourceChangesType() {
        cluster.manage(Verb.CREATE, ObjectKind.RESOURCE, "colour", "type=string");
        cluster.end(cluster.submit(ALICE, "-l colour=red"), 0);
        cluster.pass(Duration.ofMinutes(1));
        cluster.manage(Verb.SET, ObjectKind.RESOURCE, "colour", "type=long");
        Query history = JOBS.with(Query.Option.HISTORY);

        assertThat(cluster.list(history, ALICE).get(0).attributes())
                .contains(new Attribute("Resource_List.colour", "red", ValueType.STRING));
        assertThat(cluster.names(history.where(Criterion.is("Resource_List.colour", "1"))))
                .isEmpty();
    }

    @Test
    void listingsAreInRankOrderAcrossShardsAndOfOneMoment() {
        List<String> ids = new ArrayList<>();
        IntStream.range(0, 20).forEach(count -> ids.add(cluster.submit(ALICE, "Hold_Types=u")));
        Listing earlier = cluster.model.query(JOBS, ALICE);

        cluster.ask(ALICE, new JobCommand.Order(ref(ids.get(0)), ref(ids.get(19))));

        assertThat(earlier.orThrow()).extracting(Status::name).isEqualTo(ids);
        Collections.swap(ids, 0, 19);
        assertThat(cluster.names(JOBS)).isEqualTo(ids);
    }

    @Test
    void everyNameIsAnsweredForItself() {
        String id = cluster.submit(ALICE);
        String number = Long.toString(ref(id).number());

        Listing listing = cluster.model.query(
                JOBS.named(List.of("99", " " + number + "\n", id, number + ".other", number + "[1]", "x/y")), ALICE);

        assertThat(listing.found()).extracting(Status::name).containsExactly(id);
        assertThat(listing.missing())
                .extracting(Listing.Missing::error)
                .containsExactly(
                        PbsError.UNKNOWN_JOB, PbsError.UNKNOWN_JOB, PbsError.UNKNOWN_JOB, PbsError.INVALID_REQUEST);
    }

    @Test
    void chosenAttributesComeInTheTablesOrder() {
        cluster.submit(ALICE);
        Query query = JOBS.showing(List.of("server_instance_id", "Resource_List.ncpus", "JOB_STATE"));

        assertThat(values(cluster.list(query, ALICE).get(0)).keySet())
                .containsExactly("job_state", "Resource_List.ncpus", "server_instance_id");
        assertThatThrownBy(() -> cluster.model.query(JOBS.showing(List.of("job_stat")), ALICE))
                .hasMessage("Undefined attribute job_stat");
    }

    @Test
    void criteriaCompareByType() {
        String small = cluster.submit(ALICE, "-l mem=900mb", "Priority=9");
        String large = cluster.submit(BOB, "-l mem=2gb", "Priority=10", "Hold_Types=u");
        String bare = cluster.submit(BOB);

        assertThat(where("Resource_List.mem", Criterion.Comparison.GT, "1gb")).containsExactly(large);
        assertThat(where("Resource_List.mem", Criterion.Comparison.NE, "2048mb"))
                .containsExactly(small, bare);
        assertThat(where("Priority", Criterion.Comparison.GE, "9")).containsExactly(small, large);
        assertThat(where("job_state", Criterion.Comparison.EQ, "QH")).containsExactly(large);
        assertThat(where("User_List", Criterion.Comparison.NE, "bob@head,carol"))
                .containsExactly(small);
        assertThat(where("stime", Criterion.Comparison.LE, "" + START.getEpochSecond()))
                .containsExactly(small, bare);
    }

    @ParameterizedTest
    @CsvSource({
        "colour, red, Undefined attribute colour",
        "queue.name, workq, Undefined attribute queue.name",
        "Resource_List.ncpu, 1, Unknown resource Resource_List.ncpu",
        "Resource_List, 1, Illegal attribute or resource value Resource_List",
        "Priority, high, Illegal attribute or resource value Priority",
        "job_state, Z, Illegal attribute or resource value job_state"
    })
    void aBadCriterionIsRefusedBeforeAnythingIsListed(String attribute, String value, String message) {
        assertThatThrownBy(() -> cluster.model.query(JOBS.where(Criterion.is(attribute, value)), ALICE))
                .hasMessage(message);
    }

    @Test
    void aRoutingQueueListsTheJobsThatPassedThroughIt() {
        cluster.manage(
                Verb.CREATE,
                ObjectKind.QUEUE,
                "router",
                "queue_type=route",
                "route_destinations=workq",
                "enabled=true",
                "started=true");
        String routed = cluster.submit(ALICE, "queue=router");
        String direct = cluster.submit(ALICE);

        assertThat(where("queue", Criterion.Comparison.EQ, "router")).containsExactly(routed);
        assertThat(where("queue", Criterion.Comparison.EQ, "workq")).containsExactly(routed, direct);
    }

    private List<String> where(String attribute, Criterion.Comparison comparison, String value) {
        return cluster.names(JOBS.where(new Criterion(attribute, comparison, value)));
    }

    private List<PbsError> missing(Query query, String id) {
        return cluster.model.query(query.named(List.of(id)), ALICE).missing().stream()
                .map(Listing.Missing::error)
                .toList();
    }
}
