package org.millrace.commands.admission.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.BOB;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.refused;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.commands.admission.ShardRig;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.owner.Outcome;
import org.millrace.schemas.admission.AdmissionCommand.Submit;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand.Create;
import org.millrace.schemas.job.JobSpec;

class SubmissionsTest {
    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);

    @Test
    void bareJobGetsEveryDefault() {
        Create job = cluster.qsub(ALICE);

        assertThat(job.job()).isEqualTo(JobId.of(0));
        assertThat(job.spec().queue()).isEqualTo("workq");
        assertThat(job.spec().attributes())
                .containsEntry("Job_Name", "STDIN")
                .containsEntry("Hold_Types", "n")
                .containsEntry("Rerunable", "True")
                .containsEntry("project", JobSpec.DEFAULT_PROJECT)
                .containsEntry("submit_queue", "workq")
                .containsEntry("Output_Path", "head:/home/alice/STDIN.o0")
                .containsEntry("Error_Path", "head:/home/alice/STDIN.e0")
                .doesNotContainKey("queue");
        assertThat(resources(job))
                .isEqualTo(AdmissionRig.pairs("ncpus=1", "nodect=1", "place=pack", "select=1:ncpus=1"));
    }

    @Test
    void shardAnswersSoAdmissionDoesNot() {
        Outcome outcome = cluster.ask(ALICE, new Submit(new TreeMap<>(), List.of(), "/", "alice/1"));

        assertThat(ShardRig.answers(outcome)).isEmpty();
        assertThat(outcome.messages()).singleElement().satisfies(message -> {
            assertThat(message.to()).isEqualTo(ShardId.jobs(0));
            assertThat(message.record().origin()).isNotNull();
        });
    }

    @Test
    void anIdIsPromisedUnlessAShardMayStillRefuseADependency() {
        Outcome plain = cluster.ask(ALICE, new Submit(new TreeMap<>(), List.of(), "/", "alice/1"));
        Outcome dependent =
                cluster.ask(ALICE, new Submit(new TreeMap<>(Map.of("depend", "afterok:0")), List.of(), "/", "alice/2"));

        assertThat(List.of(plain, dependent))
                .map(outcome ->
                        outcome.events().get(outcome.events().size() - 1).event())
                .map(last -> ((CommonEvent.Taken) last).promised())
                .containsExactly(Answer.of("0.head"), null);
    }

    @Test
    void numbersRiseAcrossRefusalsAndRestarts() {
        Create first = cluster.qsub(ALICE);
        refused(PbsError.UNKNOWN_QUEUE, () -> cluster.qsub(ALICE, "queue=nowhere"));
        cluster.restart();
        Create second = cluster.qsub(BOB);

        assertThat(second.job().number()).isEqualTo(first.job().number() + 1);
        assertThat(second.spec().rank()).isGreaterThan(first.spec().rank());
        cluster.assertThatReplayGivesTheSameRows();
    }

    @Test
    void arrayCountsAsItsSubjobsAndNamesAFileForEach() {
        Create array = cluster.qsub(ALICE, "Job_Name=sweep", "array_indices_submitted=7-9,1", "max_run_subjobs=2");

        assertThat(array.job()).isEqualTo(JobId.ofArray(0));
        assertThat(array.counted().all().jobs()).isEqualTo(4);
        assertThat(array.spec().attributes())
                .containsEntry("array_indices_submitted", "1,7-9")
                .containsEntry("Output_Path", "head:/home/alice/sweep.o0.^array_index^");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Output_Path=out.log             | Output_Path | head:/home/alice/out.log
            Output_Path=./logs/             | Output_Path | head:/home/alice/logs/
            Output_Path=/dev/null           | Output_Path | head:/dev/null
            Output_Path=store:/data/out     | Output_Path | store:/data/out
            Output_Path=store:out           | Output_Path | store:~/out
            Error_Path=$HOME/$PBS_JOBID.err | Error_Path  | head:$HOME/$PBS_JOBID.err
            Error_Path=$HOMEWORK            | Error_Path  | head:/home/alice/$HOMEWORK
            work_dir=.                      | work_dir    | /home/alice
            work_dir=run                    | work_dir    | /home/alice/run
            Job_Name=my job (2)             | Job_Name    | my_job__2_
            Job_Name=größe                  | Job_Name    | größe
            rerunable=n                     | Rerunable   | False
            Priority=+10                    | Priority    | 10
            group_list=x@far,physics        | group_list  | physics
            group_list=staff,physics@head   | group_list  | physics
            User_List=alice@head            | User_List   | alice@head
            umask=0022                      | umask       | 0022
            stagein=a@head:/data/a          | stagein     | a@head:/data/a
            queue=workq@head                | submit_queue | workq
            queue=@head                     | submit_queue | workq
            queue=@                         | submit_queue | workq
            """)
    void storesAttributesInOneForm(String given, String name, String stored) {
        assertThat(cluster.qsub(ALICE, given).spec().attributes()).containsEntry(name, stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Priority=5000                     | BAD_VALUE           | -1024 to 1023
            Join_Path=xy                      | BAD_VALUE           | oe, eo or n
            umask=0089                        | BAD_VALUE           | octal
            stageout=nonsense                 | BAD_VALUE           | LOCAL@HOST:REMOTE
            array_indices_submitted=5-1       | BAD_VALUE           | upwards
            array_indices_submitted=0-1000000 | ARRAY_TOO_LARGE     | max_array_size
            max_run_subjobs=2                 | NOT_AN_ARRAY        | -J
            Job_Nam=x                         | UNDEFINED_ATTRIBUTE | did you mean Job_Name?
            sandbox=PRIVATE                   | UNDEFINED_ATTRIBUTE | sandbox
            Resource_List.ncpus=2             | UNDEFINED_ATTRIBUTE | resource list
            Exit_status=0                     | READ_ONLY           | Exit_status
            submit_queue=x                    | READ_ONLY           | submit_queue
            Hold_Types=o                      | UNAUTHORIZED        | operator
            Hold_Types=us                     | UNAUTHORIZED        | manager
            User_List=bob                     | BAD_USER            | its owner
            group_list=wheel                  | BAD_GROUP           | not in group wheel
            queue=wrokq                       | UNKNOWN_QUEUE       | did you mean workq?
            queue=workq@far                   | UNKNOWN_QUEUE       | this server is head
            depend=afterok:0                  | UNKNOWN_JOB         | 0.head
            -l colour=red                     | UNKNOWN_RESOURCE    | Resource_List.colour
            """)
    void refusesAndSaysWhy(String given, PbsError error, String hint) {
        PbsException refusal = refused(error, () -> cluster.qsub(ALICE, given));

        assertThat(refusal.getMessage() + " " + refusal.advice()).contains(hint);
        assertThat(cluster.state().nextJobNumber(Config.EMPTY)).isZero();
    }

    @Test
    void anArrayCannotBeInteractive() {
        PbsException refusal = refused(
                PbsError.BAD_VALUE, () -> cluster.qsub(ALICE, "interactive=True", "array_indices_submitted=1-2"));

        assertThat(refusal.advice()).isEqualTo("an array cannot be interactive");
    }

    @Test
    void noValueCanBreakALineOfTheAccountingLog() {
        refused(PbsError.BAD_VALUE, () -> cluster.qsub(ALICE, "Account_Name=a\nb"));
        refused(
                PbsError.BAD_VALUE,
                () -> cluster.ask(ALICE, new Submit(new TreeMap<>(), List.of(), "/a\nb", "alice/1")));
    }

    @Test
    void dependencyIsStoredWithoutTheServer() {
        cluster.qsub(ALICE);

        assertThat(cluster.qsub(ALICE, "depend=afterok:0.head").spec().attribute("depend"))
                .contains("afterok:0");
    }

    @Test
    void payloadMustBeTheCallersOwn() {
        refused(PbsError.UNAUTHORIZED, () -> cluster.ask(ALICE, new Submit(new TreeMap<>(), List.of(), "/", "bob/1")));
        refused(
                PbsError.UNAUTHORIZED,
                () -> cluster.ask(ALICE, new Submit(new TreeMap<>(), List.of(), "/", "alice2/1")));
    }

    @Test
    void heldAndEarlyJobsAreNotCountedAsWaiting() {
        long tomorrow = cluster.now().plus(Duration.ofDays(1)).getEpochSecond();

        assertThat(cluster.qsub(ALICE).counted().waiting().jobs()).isOne();
        assertThat(cluster.qsub(ALICE, "Hold_Types=u").counted().waiting().jobs())
                .isZero();
        assertThat(cluster.qsub(ALICE, "Execution_Time=" + tomorrow)
                        .counted()
                        .waiting()
                        .jobs())
                .isZero();
    }

    @Test
    void queueDefaultsBeatTheServersAndAMaximumStandsInForNone() {
        cluster.qmgr("set server", "resources_default.walltime=60", "resources_max.cput=2h");
        cluster.openQueue(
                "small", "resources_default.walltime=30:00", "default_chunk.mem=256mb", "resources_max.ncpus=2");

        assertThat(resources(cluster.qsub(ALICE, "queue=small", "-l select=2:ncpus=1")))
                .containsEntry("walltime", "00:30:00")
                .containsEntry("mem", "512mb")
                .containsEntry("cput", "02:00:00");
        assertThat(resources(cluster.qsub(ALICE, "queue=small"))).containsEntry("ncpus", "1");
    }

    @Test
    void queueBoundsHoldAndItsMaximumReplacesTheServers() {
        cluster.qmgr("set server", "resources_max.walltime=1h");
        cluster.openQueue("long", "resources_min.walltime=1h", "resources_max.walltime=10h");

        assertThat(resources(cluster.qsub(ALICE, "queue=long", "-l walltime=10h")))
                .containsEntry("walltime", "10:00:00");
        refused(PbsError.EXCEEDS_LIMITS, () -> cluster.qsub(ALICE, "-l walltime=2h"));
        refused(PbsError.EXCEEDS_LIMITS, () -> cluster.qsub(ALICE, "queue=long", "-l walltime=59m"));
        assertThat(refused(PbsError.EXCEEDS_LIMITS, () -> cluster.qsub(ALICE, "queue=long", "-l walltime=11h"))
                        .advice())
                .isEqualTo("the job asks for walltime=11:00:00, and queue long has resources_max.walltime = 10:00:00");
    }

    @Test
    void reservedResourcesAreForOperatorsAndDefaults() {
        cluster.qmgr("create resource secret", "flag=r");
        cluster.qmgr("create resource zone", "flag=hi");
        cluster.qmgr("set server", "default_chunk.zone=north");

        assertThat(refused(PbsError.READ_ONLY, () -> cluster.qsub(ALICE, "-l secret=x")))
                .hasMessageEndingWith("permission  Resource_List.secret");
        refused(PbsError.READ_ONLY, () -> cluster.qsub(ALICE, "-l select=1:zone=south"));
        assertThat(cluster.qsub(ALICE, "-l select=1")
                        .spec()
                        .requests()
                        .get(0)
                        .chunks()
                        .get(0)
                        .value("zone"))
                .contains("north");
        assertThat(resources(cluster.qsub(ROOT, "-l secret=x"))).containsEntry("secret", "x");
    }

    @Test
    void closedQueuesTakeNothing() {
        cluster.openQueue("off", "enabled=false");
        cluster.openQueue("inner", "from_route_only=true");
        cluster.openQueue("narrow", "max_array_size=2");
        cluster.qmgr("set server", "default_queue");

        refused(PbsError.QUEUE_NOT_ENABLED, () -> cluster.qsub(ALICE, "queue=off"));
        refused(PbsError.QUEUE_ACCESS_DENIED, () -> cluster.qsub(ALICE, "queue=inner"));
        refused(PbsError.ARRAY_TOO_LARGE, () -> cluster.qsub(ALICE, "queue=narrow", "array_indices_submitted=1-3"));
        refused(PbsError.NO_DEFAULT_QUEUE, () -> cluster.qsub(ALICE));
    }

    @ParameterizedTest
    @CsvSource({
        "queue workq, acl_user_enable, acl_users=alice",
        "queue workq, acl_group_enable, acl_groups=physics",
        "server, acl_user_enable, acl_users=alice@*"
    })
    void accessListAppliesOnceEnabled(String object, String switchName, String list) {
        cluster.qmgr("set " + object, list);
        assertThat(cluster.qsub(BOB).owner()).isEqualTo(BOB);

        cluster.qmgr("set " + object, switchName + "=true");

        assertThat(cluster.qsub(ALICE).owner()).isEqualTo(ALICE);
        refused(PbsError.UNAUTHORIZED, () -> cluster.qsub(BOB));
    }

    @Test
    void hostListNeverLocksOutTheServersOwnHost() {
        cluster.qmgr("set server", "acl_host_enable=true", "acl_hosts=*.example.org");

        assertThat(cluster.qsub(ALICE).job()).isEqualTo(JobId.of(0));
        assertThat(cluster.qsub(new Identity("alice", "login.example.org", List.of()))
                        .job())
                .isEqualTo(JobId.of(1));
        refused(PbsError.BAD_HOST, () -> cluster.qsub(new Identity("alice", "laptop", List.of())));
    }

    @Test
    void tenThousandEqualChunksFitButAsManyDifferentOnesDoNot() {
        String each = IntStream.range(0, 10_000).mapToObj(n -> "1:host=n" + n).collect(Collectors.joining("+"));

        assertThat(resources(cluster.qsub(ALICE, "-l select=10000:ncpus=4"))).containsEntry("ncpus", "40000");
        refused(PbsError.TOO_LARGE, () -> cluster.qsub(ALICE, "-l select=" + each));
    }

    @Test
    void arrayWhoseTotalCannotBeCountedIsRefused() {
        refused(PbsError.BAD_VALUE, () -> cluster.qsub(ALICE, "array_indices_submitted=1-100000", "-l mem=1pb"));
    }

    private static Map<String, String> resources(Create job) {
        return job.spec().requests().get(0).resources();
    }
}
