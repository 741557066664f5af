package org.millrace.commands.admission.manage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.BOB;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.answers;
import static org.millrace.commands.admission.ShardRig.refused;
import static org.millrace.commands.admission.ShardRig.sent;

import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonCommand.Configure;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.job.JobCommand.Create;

class ManagementTest {
    private static final Duration SECOND_LOOK = Duration.ofMillis(1500);

    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);

    @Test
    void changeGoesToEveryOtherShardAndNoChangeGoesNowhere() {
        assertThat(sent(Configure.class, cluster.qmgr("set server", "comment=hello")))
                .hasSize(Layout.DEFAULT.allShards().size() - 1);
        assertThat(cluster.qmgr("set server head", "comment=hello").messages()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "-", textBlock = """
            set server             | max_array_size=lots          | BAD_VALUE           | max_array_size
            set server             | scheduling=maybe             | BAD_VALUE           | True or False
            set server             | schedulng=true               | UNDEFINED_ATTRIBUTE | did you mean scheduling?
            set server             | log_events=511               | UNDEFINED_ATTRIBUTE | log_events
            set server             | total_jobs=5                 | READ_ONLY           | permission  total_jobs
            set server             | default_queue=nowhere        | UNKNOWN_QUEUE       | nowhere
            set server             | managers=nohost              | BAD_HOST            | USER@HOST
            set server             | max_run=[x:alice=1]          | BAD_VALUE           | [u:USER=N]
            set server             | max_run_res.arch=[u:alice=1] | BAD_VALUE           | number
            set server             | max_user_res.arch=linux      | BAD_VALUE           | number
            set server             | default_chunk.walltime=60    | BAD_VALUE           | resources_default
            set server             | resources_default.place=x    | BAD_VALUE           | place
            set server             | resources_max.select=2       | BAD_VALUE           | nodect
            set server             | resources_available.cput=1h  | BAD_VALUE           | not consumed
            set server far         | comment=x                    | INVALID_NAME        | this server is head
            delete server          | -                            | INVALID_REQUEST     | neither created
            create queue workq     | -                            | QUEUE_EXISTS        | already exists
            create queue no/good   | -                            | INVALID_NAME        | no/good
            create queue abcdefghijklmnop | -                     | QUEUE_NAME_TOO_LONG | 15
            create queue new       | queue_type=sideways          | BAD_VALUE           | Execution or Route
            create queue new       | enabled=true                 | QUEUE_INCOMPLETE    | queue_type
            create queue new       | route_destinations=q@far     | NOT_SUPPORTED       | within this cluster
            set queue workq        | queue_type=route             | QUEUE_INCOMPLETE    | route_destinations
            set queue workq        | route_destinations=other     | WRONG_QUEUE_TYPE    | routing queues
            set queue workq        | resources_max.colour=1       | UNKNOWN_RESOURCE    | Unknown resource resources_max.colour
            set queue work         | comment=x                    | UNKNOWN_QUEUE       | did you mean workq?
            delete queue nowhere   | -                            | UNKNOWN_QUEUE       | nowhere
            create resource NCPUS  | -                            | DUPLICATE_IN_LIST   | ncpus
            create resource a.b    | -                            | INVALID_NAME        | no dots
            create resource job_wide   | -                        | INVALID_NAME        | alternatives
            create resource jsonselect | -                        | INVALID_NAME        | alternatives
            set sched default      | resources=ncpus,memm         | UNKNOWN_RESOURCE    | no resource memm
            create resource odd    | type=complex                 | BAD_VALUE           | string_array
            create resource odd    | flag=z                       | BAD_VALUE           | letters
            create resource odd    | flag=nh                      | BAD_VALUE           | which is type string
            create resource odd    | flag=n                       | BAD_VALUE           | without 'h'
            create resource odd    | flag=ir                      | BAD_VALUE           | flag 'i' and 'r'
            create resource ngpus  | type=string                  | INVALID_REQUEST     | built in
            delete resource ncpus  | -                            | INVALID_REQUEST     | built in
            delete resource odd    | -                            | UNKNOWN_RESOURCE    | Unknown resource
            create hook gate       | event=sunrise                | HOOK_ERROR          | queuejob
            create hook gate       | freq=5                       | HOOK_ERROR          | periodic
            create hook gate       | fail_action=offline_vnodes   | HOOK_ERROR          | execjob_begin
            create hook gate       | event=execjob_preterm        | HOOK_ERROR          | execjob_preterm
            create hook gate       | script=not base64            | HOOK_ERROR          | base64
            create hook gate       | config_name=../x             | HOOK_ERROR          | no folder
            delete hook gate       | -                            | HOOK_ERROR          | hook not found
            create node n1         | -                            | INVALID_REQUEST     | own shard
            """)
    void refusesAndSaysWhy(String directive, @Nullable String setting, PbsError error, String hint) {
        String[] settings = Stream.ofNullable(setting).toArray(String[]::new);

        PbsException refusal = refused(error, () -> cluster.qmgr(directive, settings));

        assertThat(refusal.getMessage() + " " + refusal.advice()).contains(hint);
    }

    @Test
    void oneBadSettingUndoesThoseBeforeIt() {
        refused(PbsError.BAD_VALUE, () -> cluster.qmgr("create queue small", "queue_type=e", "priority=high"));

        assertThat(cluster.config().queue("small")).isEmpty();
    }

    @Test
    void operatorsSetAndManagersCreate() {
        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "set server", "comment=mine"));
        cluster.qmgr("set server", "operators=alice@head", "managers+=bob@*");

        cluster.manage(ALICE, "set queue workq", "started=false");
        cluster.manage(BOB, "create queue his");

        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "create queue hers"));
        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "set server", "managers+=alice@head"));
        assertThat(cluster.queue("workq").flag("started")).isFalse();
        assertThat(cluster.config().all(ObjectKind.QUEUE))
                .extracting(ConfigObject::name)
                .containsExactly("workq", "his");
    }

    @Test
    void unsetServerAttributeReturnsToItsDefault() {
        cluster.qmgr("set server", "job_history_enable=false");
        cluster.qmgr("set server", "job_history_enable");

        assertThat(cluster.config().server().attributes()).containsEntry("job_history_enable", "True");
    }

    @Test
    void deletingTheDefaultQueueUnsetsIt() {
        cluster.qmgr("delete queue workq");

        assertThat(cluster.config().server().text("default_queue")).isEmpty();
    }

    @Test
    void busyQueueIsRefusedOnlyAfterASecondLook() {
        cluster.qsub(ALICE);

        assertThat(answers(cluster.qmgr("delete queue workq"))).isEmpty();
        assertThat(answers(cluster.after(SECOND_LOOK.minusMillis(1)))).isEmpty();
        assertThat(refused(PbsError.OBJECT_BUSY, () -> cluster.after(Duration.ofMillis(1))))
                .hasMessage("Cannot delete busy object");
        assertThat(answers(cluster.after(SECOND_LOOK))).isEmpty();
    }

    @Test
    void queueWhoseJobsHaveJustGoneIsDeleted() {
        Create job = cluster.qsub(ALICE);
        cluster.qmgr("delete queue workq");
        cluster.finish(job);
        cluster.restart();

        assertThat(answers(cluster.after(SECOND_LOOK))).containsExactly(Answer.DONE);
        assertThat(cluster.config().queue("workq")).isEmpty();
        cluster.assertThatReplayGivesTheSameRows();
    }

    @Test
    void queueWithJobsKeepsItsType() {
        cluster.qsub(ALICE);
        cluster.qmgr("set queue workq", "queue_type=route", "route_destinations=other");

        refused(PbsError.OBJECT_BUSY, () -> cluster.after(SECOND_LOOK));
    }

    @Test
    void resourceIsDefinedAtOnceOrStepByStep() {
        cluster.qmgr("create resource widgets", "type=long", "flag=nh");
        cluster.qmgr("create resource scratch");
        cluster.qmgr("set resource scratch", "type=size");
        cluster.qmgr("set resource scratch", "flag=hn");

        assertThat(cluster.config().resources().all())
                .contains(
                        new ResourceDef("widgets", ValueType.LONG, "hn", false),
                        new ResourceDef("scratch", ValueType.SIZE, "hn", false));
    }

    @Test
    void usualDefinitionOfGpusChangesNothing() {
        assertThat(cluster.qmgr("create resource ngpus", "type=long", "flag=nh").messages())
                .isEmpty();
        assertThat(cluster.qmgr("set resource ngpus", "flag=hn").messages()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "server, resources_available.seats=3, server",
        "queue workq, max_run_res.seats=[u:bob=1], queue",
        "server, resources_default.select=1:seats=2, server",
        "server, job_sort_formula=2 * seats, server",
        "sched default, resources=seats, sched",
        "sched default, fairshare_usage_res=seats * walltime, sched",
        "sched default, node_sort_key=seats HIGH unused, sched"
    })
    void resourceInTheConfigurationStaysAsItIs(String object, String use, String where) {
        cluster.qmgr("create resource seats", "type=long", "flag=nh");
        cluster.qmgr("set " + object, use);

        assertThat(refused(PbsError.RESOURCE_BUSY, () -> cluster.qmgr("delete resource seats")))
                .hasMessage("Resource busy on " + where);
        refused(PbsError.RESOURCE_BUSY, () -> cluster.qmgr("set resource seats", "type=float"));
    }

    @ParameterizedTest
    @CsvSource({"1:gen>2", "gen<=2", "1:gen!=2", "1:ncpus=1+ gen = 2"})
    void resourceThatADefaultSelectComparesStays(String select) {
        cluster.qmgr("create resource gen", "type=long", "flag=h");
        cluster.qmgr("set server", "resources_default.select=" + select);

        refused(PbsError.RESOURCE_BUSY, () -> cluster.qmgr("delete resource gen"));
    }

    @Test
    void resourceOnAJobStaysButCanBeMadeReadOnly() {
        cluster.qmgr("create resource fast", "type=boolean", "flag=h");
        cluster.qsub(ALICE, "-l select=1:fast=true");

        assertThat(answers(cluster.qmgr("set resource fast", "flag=hr"))).containsExactly(Answer.DONE);
        cluster.qmgr("delete resource fast");
        assertThat(refused(PbsError.RESOURCE_BUSY, () -> cluster.after(SECOND_LOOK)))
                .hasMessage("Resource busy on job");
    }

    @Test
    void newHookHasItsDefaults() {
        cluster.qmgr("create hook gate", "event=queuejob,periodic", "enabled=F", "script=cGFzcw==");

        assertThat(cluster.config().find(ObjectKind.HOOK, "gate").orElseThrow().attributes())
                .containsEntry("enabled", "false")
                .containsEntry("alarm", "30")
                .containsEntry("freq", "120")
                .containsEntry("script_type", "python");
        assertThat(refused(PbsError.HOOK_ERROR, () -> cluster.qmgr("create hook gate")))
                .hasMessage("hook name 'gate' already registered, try another name");

        cluster.qmgr("set hook gate", "event-=periodic");

        assertThat(cluster.config().find(ObjectKind.HOOK, "gate").orElseThrow().attributes())
                .doesNotContainKey("freq");
    }

    @Test
    void hooksAreNotForEveryManagerSinceTheyRunAsTheServer() {
        cluster.qmgr("set server", "managers=bob@head");

        assertThat(refused(PbsError.HOOK_ERROR, () -> cluster.manage(BOB, "create hook mine")))
                .hasMessage("bob@head is unauthorized to access hooks data from server head");
    }
}
