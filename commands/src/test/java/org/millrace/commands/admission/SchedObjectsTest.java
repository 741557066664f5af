package org.millrace.commands.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.refused;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.policy.Scheds;
import org.millrace.schemas.admission.AdmissionCommand.Initialize;
import org.millrace.schemas.admission.AdmissionCommand.Manage;
import org.millrace.schemas.admission.AdmissionCommand.ManageAll;

class SchedObjectsTest {
    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);

    @Test
    void theDefaultSchedIsAlwaysThereAndKeepsItsPartition() {
        assertThat(Scheds.all(cluster.config())).extracting(ConfigObject::name).containsExactly("default");
        assertThat(settings("pbs-default").scheduling()).isTrue();

        refuses(PbsError.SCHED_EXISTS, "create sched default");
        refuses(PbsError.SCHED_NOT_DELETABLE, "delete sched default");
        refuses(PbsError.NOT_ON_DEFAULT_SCHED, "set sched default", "partition=X");
        refuses(PbsError.NOT_ON_DEFAULT_SCHED, "set sched", "partition");
    }

    @Test
    void aNewSchedIsOffAndServesNothingUntilItIsTold() {
        cluster.qmgr("create sched s1", "sched_host=elsewhere");
        assertThat(Scheds.require(cluster.config(), "s1").attributes()).isEmpty();
        assertThat(settings("P1").sched()).isEmpty();

        cluster.qmgr("set sched s1", "partition=P1");
        assertThat(settings("P1").sched()).contains("s1");
        assertThat(settings("P1").scheduling()).isFalse();
        assertThat(settings("P1").iteration()).isEqualTo(Duration.ofMinutes(10));

        cluster.qmgr("set sched s1", "partition=None");
        assertThat(settings("P1").sched()).isEmpty();
        cluster.qmgr("delete sched s1");
        refuses(PbsError.UNKNOWN_SCHED, "set sched s1", "scheduling=t");
    }

    @Test
    void namesPartitionsAndFoldersBelongToOneSched() {
        cluster.qmgr("create sched s1", "partition=P1", "sched_log=/var/log/s1", "sched_priv=/var/s1");

        refuses(PbsError.SCHED_EXISTS, "create sched s1");
        refuses(PbsError.SCHED_NAME_TOO_LONG, "create sched sixteen_letters_");
        refuses(PbsError.PARTITION_TAKEN, "create sched s2", "partition=P1");
        refuses(PbsError.SCHED_LOG_TAKEN, "create sched s2", "sched_log=/var//log/./s1/");
        refuses(PbsError.SCHED_PRIV_TAKEN, "set sched default", "sched_priv=/var/s1");
        assertThat(Scheds.find(cluster.config(), "s2")).isEmpty();
    }

    @Test
    void whatASchedCannotHaveIsRefusedByName() {
        refuses(PbsError.DEFAULT_PARTITION_NAME, "create sched s1", "partition=PBS-default");
        refuses(PbsError.DEFAULT_PARTITION_NAME, "create sched s1", "partition=NONE");
        refuses(PbsError.BAD_VALUE, "create sched s1", "partition=P1,P2");
        refuses(PbsError.NOT_SUPPORTED, "create sched s1", "peer_queue=a b@c");
        refuses(PbsError.NOT_SUPPORTED, "create policy p", "peer_queue=a b@c");
        refuses(PbsError.UNDEFINED_ATTRIBUTE, "create policy p", "nonsense=1");
        refuses(PbsError.READ_ONLY, "set sched default", "state=idle");
    }

    @Test
    void theServerAndTheDefaultSchedShareTheirSwitchAndIteration() {
        cluster.qmgr("set server", "scheduling=false", "scheduler_iteration=30");
        assertThat(settings("pbs-default").scheduling()).isFalse();
        assertThat(settings("pbs-default").iteration()).isEqualTo(Duration.ofSeconds(30));

        cluster.qmgr("set sched default", "scheduling=true", "scheduler_iteration");
        assertThat(cluster.config().server().flag("scheduling")).isTrue();
        assertThat(cluster.config().server().number("scheduler_iteration")).contains(600L);
    }

    @Test
    void onlyManagersChangeThem() {
        cluster.qmgr("set server", "operators=alice@*");
        cluster.qmgr("create policy p");
        cluster.qmgr("create time_window w");

        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "set sched default", "comment=x"));
        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "set policy p", "time_window=w"));
        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "set time_window w", "duration=1"));
        refused(PbsError.UNAUTHORIZED, () -> cluster.manage(ALICE, "delete policy p"));
    }

    @Test
    void whatIsNamedMustExistAndCannotBeDeleted() {
        refuses(PbsError.UNKNOWN_POLICY, "set sched default", "policy=big");
        refuses(PbsError.UNKNOWN_TIME_WINDOW, "create policy big", "time_window=w");
        refuses(PbsError.UNKNOWN_TIME_WINDOW, "create time_window w", "exclude=other");
        cluster.qmgr("create time_window w");
        cluster.qmgr("create policy big", "time_window=w");
        cluster.qmgr("set sched default", "policy=big");

        refuses(PbsError.DUPLICATE_IN_LIST, "create policy big");
        assertThat(refuses(PbsError.OBJECT_BUSY, "delete policy big")).contains("sched default");
        assertThat(refuses(PbsError.OBJECT_BUSY, "delete time_window w")).contains("policy big");

        cluster.qmgr("set sched default", "policy");
        cluster.qmgr("delete policy big");
        cluster.qmgr("delete time_window w");
        assertThat(cluster.config().all(ObjectKind.TIME_WINDOW)).isEmpty();
    }

    @Test
    void aRuleOrPrefixInPlaceOfANameGetsTheDirectivesToUse() {
        assertThat(refuses(PbsError.BAD_VALUE, "create policy p", "time_window=RRULE:FREQ=WEEKLY;BYDAY=SA,SU"))
                .contains("create time_window NAME rrule=\"RRULE:FREQ=WEEKLY;BYDAY=SA,SU\"", "policy p time_window=");
        assertThat(refuses(PbsError.BAD_VALUE, "set sched default", "policy=p:days"))
                .contains("set policy days time_window=", "set sched default policy=days");
    }

    @Test
    void aWindowKeepsTheZoneThatTheServerHadWhenItWasMade() {
        cluster.relay(ROOT, new Initialize("head", "Asia/Tokyo"));
        cluster.qmgr("create time_window w");
        cluster.relay(ROOT, new Initialize("head", "Europe/Paris"));
        cluster.qmgr("set time_window w", "duration=60");

        assertThat(cluster.config().find(ObjectKind.TIME_WINDOW, "w").flatMap(window -> window.text("timezone")))
                .contains("Asia/Tokyo");
    }

    @Test
    void badWindowsAreRefusedWithThePositionOfTheFault() {
        cluster.qmgr("create time_window a");
        cluster.qmgr("create time_window b", "include=a");
        cluster.qmgr("create time_window c", "exclude=b");
        cluster.qmgr("create time_window other");

        assertThat(refuses(PbsError.BAD_VALUE, "set time_window a", "include=other,c"))
                .contains("character 7", "a -> c -> b -> a");
        assertThat(refuses(PbsError.BAD_VALUE, "create time_window d", "exclude=d"))
                .contains("d -> d");
        assertThat(refuses(PbsError.BAD_VALUE, "set time_window a", "rrule=FREQ=DAILY;BYHOUR=24"))
                .contains("character 19");
        assertThat(refuses(PbsError.BAD_VALUE, "set time_window a", "timezone=Europe/Pariss"))
                .contains("character 13", "Europe/Paris?");
        assertThat(refuses(PbsError.BAD_VALUE, "set time_window a", "start=20300101 090000"))
                .contains("character 9");
    }

    @Test
    void severalChangesAreMadeAsOneOrNotAtAll() {
        Manage window = new Manage(Verb.CREATE, ObjectKind.TIME_WINDOW, "w", List.of());
        Manage policy = new Manage(Verb.CREATE, ObjectKind.POLICY, "p", AdmissionRig.settings("time_window=w"));
        Manage bad = new Manage(Verb.SET, ObjectKind.SCHED, "default", AdmissionRig.settings("policy=q"));
        Manage good = new Manage(Verb.SET, ObjectKind.SCHED, "default", AdmissionRig.settings("policy=p"));

        PbsException refusal =
                refused(PbsError.UNKNOWN_POLICY, () -> cluster.ask(ROOT, new ManageAll(List.of(window, policy, bad))));
        assertThat(refusal.advice()).startsWith("on sched \"default\"");
        assertThat(cluster.config().all(ObjectKind.TIME_WINDOW)).isEmpty();
        refused(PbsError.UNAUTHORIZED, () -> cluster.ask(ALICE, new ManageAll(List.of(window))));

        cluster.ask(ROOT, new ManageAll(List.of(window, policy, good)));
        assertThat(settings("pbs-default").list("policy")).containsExactly("p");
        cluster.assertThatReplayGivesTheSameRows();
    }

    private PolicySettings settings(String partition) {
        return PolicySettings.of(cluster.config(), partition, cluster.now());
    }

    private String refuses(PbsError error, String directive, String... settings) {
        return refused(error, () -> cluster.qmgr(directive, settings)).advice();
    }
}
