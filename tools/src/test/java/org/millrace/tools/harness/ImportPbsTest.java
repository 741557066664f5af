package org.millrace.tools.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.tools.harness.CommandSite.Result;
import org.millrace.tools.pbsimport.PbsImport;

class ImportPbsTest {
    private final CommandSite pbs = new CommandSite();
    private String printout;

    @BeforeEach
    void readPrintout() throws IOException {
        pbs.user = SimulatedCluster.ROOT;
        try (InputStream file = getClass().getResourceAsStream("openpbs.qmgr")) {
            printout = new String(file.readAllBytes(), UTF_8);
        }
    }

    private Result run(String text, boolean dryRun, OptionalLong firstJobId) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        PbsImport work = new PbsImport(new PrintWriter(out), new PrintWriter(err));
        work.read("site.qmgr", text);
        int status = work.run(new Ifl(pbs, UUID.randomUUID().toString()), dryRun, firstJobId);
        return new Result(status, out.toString(), err.toString());
    }

    private Result imported(String text) {
        Result result = run(text, false, OptionalLong.empty());
        assertThat(result.status()).as(result.err()).isZero();
        return result;
    }

    private String configuration() {
        Result printed = pbs.run(
                List.of("qmgr", "-c", "print server; print node @default; print sched @default; print hook @default"));
        assertThat(printed.status()).as(printed.err()).isZero();
        return printed.out();
    }

    private String server(String attribute) {
        return pbs.site.show(ObjectKind.SERVER, "", attribute);
    }

    private String node(String name, String attribute) {
        return pbs.site.show(ObjectKind.NODE, name, attribute);
    }

    @Test
    void everyKindOfObjectArrivesAndMergesWithWhatIsThere() {
        assertThat(imported(printout).out())
                .isEqualTo("Imported 2 resources, 3 queues, the server's settings, 2 scheds, 1 hook, 2 nodes.\n");

        assertThat(server("max_run")).isEqualTo("[u:PBS_GENERIC=1],[u:bob=2]");
        assertThat(server("job_login_shell")).isEqualTo("True");
        assertThat(pbs.site.show(ObjectKind.QUEUE, "long", "max_run_res.ncpus"))
                .isEqualTo("[g:physics=8],[o:PBS_ALL=12]");
        assertThat(pbs.site.show(ObjectKind.QUEUE, "long", "acl_users")).isEqualTo("alice,bob");
        assertThat(pbs.site.show(ObjectKind.SCHED, "default", "preempt_queue_prio"))
                .isEqualTo("120");
        assertThat(pbs.site.show(ObjectKind.HOOK, "tidy", "event")).isEqualTo("resvsub");
        assertThat(pbs.run(List.of("qmgr", "-c", "export hook tidy application/x-config default"))
                        .out())
                .isEqualTo("{\"days\": 7}\n");
        assertThat(List.of(node("n1", "state"), node("n1", "resources_available.tags"), node("n2", "state")))
                .containsExactly("free", "red,blue", "free");
        assertThat(List.of(node("gpu1", "Mom"), node("gpu1", "comment"), node("gpu1", "partition")))
                .containsExactly("gpu1", "#4711;fan", "P1");
        assertThat(node("gpu1", "state")).contains("offline");
        pbs.user = CommandSite.ALICE;
        assertThat(pbs.show(pbs.qsub("-l walltime=5:00:00"), "queue", "job_state"))
                .isEqualTo("long R");
    }

    @Test
    void eachSettingWithNoMeaningIsNamedOnceWithItsLine() {
        List<String> warnings = imported(printout).err().lines().toList();

        for (String name : List.of(
                "route_held_jobs",
                "resources_default.nice",
                "server log_events",
                "pbs_license_min",
                "in_multivnode_host",
                "sched_cycle_length",
                "Port",
                "resv_end",
                "hook pbs_cgroups")) {
            int line = 1
                    + printout.lines()
                            .takeWhile(text -> !text.contains(name) || text.startsWith("#"))
                            .toList()
                            .size();
            assertThat(warnings)
                    .filteredOn(warning -> warning.contains(name))
                    .singleElement()
                    .asString()
                    .contains("site.qmgr, line " + line + ":");
        }
    }

    @Test
    void twiceEqualsOnceAndJobNumbersNeverGoBack() {
        run(printout, false, OptionalLong.of(500_000));
        String once = configuration();
        assertThat(pbs.run("qsub --dry-run -- /bin/true").status()).isZero();
        assertThat(pbs.qsub("-h")).startsWith("500000.");

        assertThat(run(printout, false, OptionalLong.of(500_000)).status()).isZero();

        assertThat(configuration()).isEqualTo(once);
        assertThat(pbs.qsub("-h")).startsWith("500001.");
    }

    @Test
    void aDryRunChangesNothingAndPrintsDirectivesThatDoTheSame() {
        String before = configuration();

        Result dry = run(printout, true, OptionalLong.empty());

        assertThat(configuration()).isEqualTo(before);
        dry.out()
                .lines()
                .forEach(line -> assertThat(pbs.run(List.of("qmgr", "-c", line)).err())
                        .as(line)
                        .isEmpty());
        String loaded = configuration();
        imported(printout);
        assertThat(loaded).contains("gpu1").isEqualTo(configuration());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set server acl_krb_realms = EXAMPLE.ORG          | acl_krb_realms
            set server acl_host_moms_enable = True           | acl_host_moms_enable
            set queue long require_cred = krb5               | require_cred
            set queue long acl_user = alice                  | acl_user
            set server manager = eve@head                    | manager
            set server acl_hosts = "+,-*.guest.example.org"  | -*.guest.example.org
            set queue long acl_users += "a b@@"              | acl_users
            set queue long Priority = high                   | Priority
            set queue submit route_destinations += far@away  | far@away
            set server resources_max.widgets = 2             | widgets
            set server backfill_depth += 2                   | backfill_depth
            set node gpu1 resources_available.ncpus = many   | ncpus
            set node gpu1 queue = nowhere                    | nowhere
            create node n2 Mom=elsewhere                     | elsewhere
            set hook tidy user = pbsuser                     | pbsuser
            set hook tidy event += modifyresv                | modifyresv
            create queue a_name_that_is_too_long             | at most 15
            delete queue workq                               | print does not write
            Server head                                      | Illegal operation
            """)
    void aFaultIsToldByNameAndLineAndChangesNothing(String line, String words) {
        String before = configuration();

        Result result = run(printout + "\n" + line, false, OptionalLong.of(7));

        assertThat(result.status()).isOne();
        assertThat(result.err().lines().filter(said -> !said.contains("warning: ")))
                .satisfiesExactly(
                        fault -> assertThat(fault)
                                .contains("site.qmgr, line " + (printout.lines().count() + 2) + ":", words),
                        last -> assertThat(last).endsWith("nothing was imported"));
        assertThat(configuration()).isEqualTo(before);
    }

    @Test
    void aNodeThatTheClusterRefusesHasAllElseTakenBack() {
        pbs.qsub("-l select=1:host=n3");
        String before = configuration();

        Result result = run(
                printout + "\nset node n3 partition = P1\nset node n4 state = offline", false, OptionalLong.of(900));

        assertThat(result.status()).isOne();
        assertThat(result.err()).contains("node n3", "nothing was imported");
        assertThat(configuration()).isEqualTo(before);
        assertThat(pbs.qsub("-h")).startsWith("1.");
    }

    @Test
    void nobodyWhoWasKeptOutGetsIn() {
        imported("""
                set server acl_host_enable = True
                set server acl_hosts = *
                set server acl_hosts += -kiosk.example.org
                set server acl_host_moms_enable = False
                set server max_job_sequence_id = 9999999
                """);

        assertThat(server("acl_hosts")).isEqualTo("*,-kiosk.example.org,-kiosk");
        assertThat(server("query_other_jobs")).isEqualTo("False");
    }

    @Test
    void aQueueThatTheSiteNeverHadIsPointedOut() {
        assertThat(imported("create queue batch\nset queue batch queue_type = Execution")
                        .err())
                .contains("queue workq is not in the input");
    }

    @Test
    void aListOfThousandsIsKeptWhole() {
        String entries = IntStream.range(0, 3000)
                .mapToObj(user -> "set queue workq acl_users += user" + user)
                .collect(Collectors.joining("\n"));

        imported(entries);

        assertThat(pbs.site.show(ObjectKind.QUEUE, "workq", "acl_users").split(","))
                .hasSize(3000);
    }

    @Test
    void aFileFromWindowsGivesTheSame() {
        assertThat(run("\uFEFF" + printout.replace("\n", " \r\n"), true, OptionalLong.empty()))
                .isEqualTo(run(printout, true, OptionalLong.empty()));
    }

    @Test
    void anEmptyInputAndAnOrdinaryUserAreRefused() {
        assertThat(run("#\n", false, OptionalLong.empty()).err()).contains("no directives");
        pbs.user = CommandSite.ALICE;
        assertThat(run(printout, false, OptionalLong.empty()).err()).contains("only root");
    }

    @Test
    void aHookForNodesKeepsItsEventsFrequencyAndFailActions() {
        String text = """
        create hook health
        set hook health type = site
        set hook health enabled = true
        set hook health event = execjob_begin
        set hook health event += execjob_preterm
        set hook health event += exechost_periodic
        set hook health event += exechost_startup
        set hook health user = pbsadmin
        set hook health alarm = 30
        set hook health freq = 45
        set hook health order = 5
        set hook health debug = false
        set hook health fail_action = offline_vnodes
        set hook health fail_action += clear_vnodes_upon_recovery
        import hook health application/x-python base64 -
        aW1wb3J0IHBicwo=

        import hook health application/x-config base64 -
        e30K

        """;

        assertThat(imported(text).err()).contains("line 5: hook health will not run at execjob_preterm");
        String once = configuration();
        imported(text);

        assertThat(configuration()).isEqualTo(once).contains("aW1wb3J0IHBicwo=", "e30K");
        assertThat(Stream.of("event", "freq", "fail_action")
                        .map(name -> pbs.site.show(ObjectKind.HOOK, "health", name)))
                .containsExactly(
                        "execjob_begin,exechost_periodic,exechost_startup",
                        "45",
                        "offline_vnodes,clear_vnodes_upon_recovery");
    }
}
