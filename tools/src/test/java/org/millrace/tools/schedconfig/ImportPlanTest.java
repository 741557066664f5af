package org.millrace.tools.schedconfig;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.qmgr.Dump;

class ImportPlanTest {
    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();
    private final Map<ObjectKind, List<Status>> cluster = new EnumMap<>(ObjectKind.class);

    @Test
    void plainValuesGoOnTheSchedAndUnknownKeysAreNamed() throws IOException {
        write("sched_config", """
                # a comment
                strict_ordering: true ALL
                nonsense: 1
                peer_queue: "a b@c"
                resources: "ncpus, mem"
                resources: host   # and another
                """);

        assertThat(directives())
                .containsExactly(
                        "set sched default strict_ordering = True", "set sched default resources = \"ncpus,mem,host\"");
        assertThat(warnings).hasSize(2);
        assertThat(warnings.get(0)).contains("line 3", "nonsense");
        assertThat(warnings.get(1)).contains("peer_queue");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() throws IOException {
        write("sched_config", "\uFEFFstrict_ordering:\tON\u00a0all\r\n\r\nresources: “ncpus”\r\n");

        assertThat(directives())
                .containsExactly("set sched default strict_ordering = True", "set sched default resources = ncpus");

        Files.writeString(folder.resolve("sched_config"), "\uFEFF# notes\r\nstrict_ordering: true", UTF_16LE);
        assertThatThrownBy(this::directives).hasMessageContaining("save the file as UTF-8");
    }

    @Test
    void primeTimeBecomesPoliciesAndWindowsWhichItsQueuesGetToo() throws IOException {
        write("sched_config", "strict_ordering: true prime\nresources: mem non_prime\nresources: ncpus");
        write("holidays", "YEAR 2030\nweekday 0600 1730\nsaturday 0900 1200\nsunday none all\n* Day\n 359 Dec 25 Yule");
        cluster.put(ObjectKind.QUEUE, List.of(new Status("np_long", List.of()), new Status("workq", List.of())));

        assertThat(directives())
                .containsSubsequence(
                        "set time_window default_holidays rrule = \"FREQ=YEARLY;BYYEARDAY=359\"",
                        "set time_window default_prime_2 duration = 03:00:00",
                        "set time_window default_prime start = 19700101T060000",
                        "set time_window default_prime duration = 11:30:00",
                        "set time_window default_prime rrule = \"FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR\"",
                        "set time_window default_prime include = default_prime_2",
                        "set time_window default_prime exclude = default_holidays",
                        "set time_window default_nonprime exclude = default_prime",
                        "set policy default_prime strict_ordering = True",
                        "set policy default_nonprime resources = \"mem,ncpus\"",
                        "set queue np_long time_window = default_nonprime",
                        "set sched default resources = ncpus",
                        "set sched default policy += default_prime",
                        "set sched default policy += default_nonprime")
                .noneMatch(line -> line.contains("workq"));
    }

    @Test
    void aSecondImportRewritesWhatTheFirstMade() throws IOException {
        write("sched_config", "strict_ordering: true prime");
        cluster.put(
                ObjectKind.POLICY,
                List.of(new Status("default_prime", List.of(new Attribute("resources", "mem", ValueType.STRING)))));

        assertThat(directives())
                .contains("unset policy default_prime resources")
                .doesNotContain("create policy default_prime");
    }

    @Test
    void dedicatedTimesAndSharesAreRead() throws IOException {
        write("sched_config", "");
        write("dedicated_time", "04/15/2030 12:00 04/15/2030 15:30\n4/16/30 22:00 4/17/30 1:00");
        write("resource_group", "physics 1 root 60\nalice\t2\tphysics\t10");

        assertThat(directives())
                .contains(
                        "set time_window default_dedicated start = 20300415T120000",
                        "set time_window default_dedicated_2 start = 20300416T220000",
                        "set time_window default_dedicated_2 duration = 03:00:00",
                        "set sched default dedicated_time = default_dedicated",
                        "set sched default fairshare_tree = \"physics:root:60,alice:physics:10\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sched_config   | strict_ordering: maybe ALL
            sched_config   | strict_ordering: true weekends
            sched_config   | strict_ordering:
            sched_config   | resources: "ncpus, mem
            holidays       | weekday 0600 2500
            holidays       | 367 Jan 1
            dedicated_time | 02/30/2030 12:00 03/01/2030 12:00
            dedicated_time | 03/02/2030 12:00 03/01/2030 12:00
            resource_group | physics root 60
            """)
    void aBadValueFailsTheImportAndNamesItsLine(String file, String line) throws IOException {
        write("sched_config", "");
        write(file, "# notes\n" + line);

        assertThatThrownBy(this::directives).hasMessageContaining(file + ", line 2: ");
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(folder.resolve(file), text);
    }

    private List<String> directives() throws IOException {
        SchedFiles files = SchedFiles.read(folder, warnings::add);
        return ImportPlan.of("default", files, kind -> cluster.getOrDefault(kind, List.of())).stream()
                .flatMap(Dump::directives)
                .toList();
    }
}
