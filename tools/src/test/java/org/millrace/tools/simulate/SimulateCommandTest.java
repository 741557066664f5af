package org.millrace.tools.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.tools.simulate.SimulateRun.swfLine;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest {
    private static final String FOUR_CPUS = "; MaxProcs: 4\n";

    @TempDir
    Path folder;

    @Test
    void followsTheConventionsOfSwf() throws IOException {
        String trace = FOUR_CPUS
                + swfLine(0, 500, 4, 100, 1, -1)
                + swfLine(0, 5, 2, -1, 2, -1)
                + swfLine(0, 0, 1, 60, 1, -1)
                + swfLine(0, 60, 5, 60, 1, -1);

        JsonNode figures = SimulateRun.of("--swf", zipped(trace), "--policy", "fcfs", "--json")
                .json();

        assertThat(figures.get("jobs").intValue()).isEqualTo(2);
        assertThat(figures.get("skipped").intValue()).isEqualTo(2);
        assertThat(figures.get("mean_wait_s").doubleValue()).isEqualTo(50);
        assertThat(figures.get("mean_bounded_slowdown").doubleValue()).isEqualTo((1 + 10.5) / 2);
        assertThat(figures.get("utilisation").doubleValue()).isEqualTo(410.0 / 420);
        assertThat(figures.at("/users/0/contended_share").doubleValue()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"S,2,10", "R,2,25", "D,1,0"})
    void preemptsAsThePolicySays(String method, int finished, double meanWait) throws IOException {
        Path trace = file("t.swf", FOUR_CPUS + swfLine(0, 100, 4, 200, 1, 1) + swfLine(30, 20, 4, 200, 2, 2));
        Path policy = file("p", "create queue q2 priority=200\nset sched default preempt_order=" + method);

        JsonNode figures =
                SimulateRun.of("--swf", trace, "--policy", policy, "--json").json();

        assertThat(figures.get("jobs").intValue()).isEqualTo(finished);
        assertThat(figures.get("mean_wait_s").doubleValue()).isEqualTo(meanWait);
    }

    @Test
    void underFairshareALightUserOvertakesAHeavyOne() throws IOException {
        Path trace =
                file("t.swf", FOUR_CPUS + swfLine(0, 600, 4, 600, 1, -1).repeat(3) + swfLine(0, 600, 4, 600, 2, -1));
        Path fair = file("fair", "set sched default fair_share=true");

        JsonNode both = SimulateRun.of("--swf", trace, "--policy", "current", "--policy", fair, "--json")
                .json();

        assertThat(both.at("/policies/0/users/1/mean_wait_s").doubleValue()).isEqualTo(1800);
        assertThat(both.at("/policies/1/users/1/mean_wait_s").doubleValue()).isEqualTo(600);
    }

    @Test
    void readsTheRecordsOfTorqueWhichHaveNoSelect() throws IOException {
        String job =
                "01/12/1970 14:00:00;E;7.head;user=ann group=g queue=batch ctime=1000000 etime=1000000 start=1000000"
                        + " exec_host=n1/0-3+n2/0-3 Resource_List.nodes=2:ppn=4 Resource_List.neednodes=2:ppn=4"
                        + " Resource_List.mem=2gb Resource_List.walltime=01:00:00 end=1000600";

        JsonNode figures =
                SimulateRun.of("--accounting", file("log", job), "--json").json();

        assertThat(figures.get("ncpus").intValue()).isEqualTo(8);
        assertThat(figures.get("utilisation").doubleValue()).isEqualTo(1);
    }

    @Test
    void waitsForWindowsAndSaysWhichJobsWereLeftOut() throws IOException {
        Path trace = file(
                "t.swf", FOUR_CPUS + swfLine(0, 9, 1, 9, 1, 1) + swfLine(0, 9, 1, 9, 1, 2) + swfLine(0, 9, 3, 9, 1, 1));
        Path policy = file("p", """
                create time_window later start=19700102T000000,duration=60,timezone=UTC
                set queue q1 time_window=later,resources_max.ncpus=2
                set queue q2 started=false
                """);

        assertThat(SimulateRun.of("--swf", trace, "--policy", policy).out())
                .containsPattern("Mean wait +24:00:00")
                .contains("1 job never started: Queue not started.", "1 job refused: Job violates");
    }

    @Test
    void guessesTheHostsOfAnAccountingLogAndKeepsItsNamesAsText() throws IOException {
        Path log = file(
                "log",
                ended(1, "<b>ann</b>", 0, "")
                        + ended(2, "bo", 600, "")
                        + ended(3, "bo", 1200, "").replace(";3.", ";3[]."));
        Path larger = file("a<b>${users}", "set node n1 resources_available.ncpus=8,resources_available.mem=8gb");
        Path page = folder.resolve("page.html");

        JsonNode both = SimulateRun.of(
                        "--accounting", log, "--policy", "current", "--policy", larger, "--html", page, "--json")
                .json();

        assertThat(both.findValuesAsText("ncpus")).containsExactly("4", "8");
        assertThat(both.at("/policies/0/mean_wait_s").doubleValue()).isEqualTo(300);
        assertThat(both.at("/policies/1/mean_wait_s").doubleValue()).isZero();
        assertThat(Files.readString(page))
                .contains("&lt;b&gt;ann", "a&lt;b&gt;${users}", "uPlot", "-100.0%")
                .doesNotContain("<b>", "&quot;NaN", " src=", " href=");
    }

    @Test
    void provisionsTheNodesOfAConfiguration() throws IOException {
        Path config = file("site", """
                create node n1 resources_available.ncpus=4,resources_available.mem=4gb,provision_enable=true
                set node n1 resources_available.aoe=rhel
                set node n1 resources_available.arch=linux
                set resource aoe provision_time=90
                """);

        JsonNode figures = SimulateRun.of(
                        "--accounting", file("log", ended(1, "ann", 0, ":aoe=rhel")), "--config", config, "--json")
                .json();

        assertThat(figures.get("mean_wait_s").doubleValue()).isEqualTo(90);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --swf        | 1 0 -1 5                                          | this line has 4 words
            --swf        | 1 0 -1 5,5 1 -1 -1 1 9 -1 1 1 1 -1 -1 -1 -1 -1    | field 4 is "5,5", not a number
            --swf        | 1 1e99 -1 5 1 -1 -1 1 9 -1 1 1 1 -1 -1 -1 -1 -1   | the limit is
            --accounting | Job finished                                      | a record is MM/DD/YYYY
            --accounting | 01/01/2026 00:00:00;E;1.head;user=ann start=5     | has no end
            --accounting | 01/01/2026 00:00:00;E;1.head;start=noon end=5     | start is "noon"
            """)
    void namesTheLineThatIsDamaged(String option, String line, String cause) throws IOException {
        Path damaged = file("damaged", "\r\n\r\n" + line + "\r\n");

        assertThatThrownBy(() -> SimulateRun.of(option, damaged)).hasMessageContainingAll("damaged, line 3: ", cause);
    }

    @Test
    void noticesThatCompressedDataIsGarbled() throws IOException {
        Path trace = zipped(FOUR_CPUS + swfLine(0, 5, 1, 9, 1, 1));
        byte[] bytes = Files.readAllBytes(trace);
        bytes[bytes.length - 6] ^= 1;
        Files.write(trace, bytes);

        assertThatThrownBy(() -> SimulateRun.of("--swf", trace))
                .hasMessageContainingAll("line ", "the compressed data is damaged");
    }

    @Test
    void noticesThatCompressedDataIsCutShort() throws IOException {
        Path trace = zipped(FOUR_CPUS + swfLine(0, 5, 1, 9, 1, 1));
        byte[] whole = Files.readAllBytes(trace);
        Files.write(trace, Arrays.copyOf(whole, whole.length - 6));

        assertThatThrownBy(() -> SimulateRun.of("--swf", trace)).hasMessageContainingAll("line ", "cut short");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set sched default strict_orderng=true | strict_ordering
            create hook check                     | hooks do not run
            """)
    void namesTheDirectiveThatFails(String directive, String cause) throws IOException {
        Path trace = file("t.swf", FOUR_CPUS + swfLine(0, 5, 1, 9, 1, 1));
        Path policy = file("policy", "# a trial\n" + directive);

        assertThatThrownBy(() -> SimulateRun.of("--swf", trace, "--policy", policy))
                .hasMessageContainingAll("policy:", "line 2", cause);
    }

    @Test
    void refusesAnEmptyPolicyWhichWouldLookLikeOneThatChangesNothing() throws IOException {
        Path trace = file("t.swf", FOUR_CPUS + swfLine(0, 5, 1, 9, 1, 1));

        assertThatThrownBy(() -> SimulateRun.of("--swf", trace, "--policy", file("p", "\n")))
                .hasMessageContaining("is empty");
    }

    /** A job that was eligible at once, and took all four CPUs of n1 for ten minutes. */
    private static String ended(int number, String user, long waited, String more) {
        long start = 1_000_000 + waited;
        return ("01/12/1970 14:00:00;E;%d.head;user=%s group=g account=\"a b\" queue=short ctime=1000000 etime=1000000 start=%d"
                        + " exec_host=n1/0*4 exec_vnode=(n1:ncpus=4:mem=1048576kb) Resource_List.ncpus=4 Resource_List.colour=red"
                        + " Resource_List.select=1:ncpus=4:mem=1GB:arch=linux:rack=7%s Resource_List.walltime=01:00:00 end=%d\n")
                .formatted(number, user, start, more, start + 600);
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    private Path zipped(String content) throws IOException {
        Path file = folder.resolve("zipped");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(content.getBytes(UTF_8));
        }
        return file;
    }
}
