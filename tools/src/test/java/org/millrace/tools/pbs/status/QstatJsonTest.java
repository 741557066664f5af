package org.millrace.tools.pbs.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.JOB;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class QstatJsonTest {
    private static final JsonMapper STRICT = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    @Test
    void onlyNumericAttributesAreNumbers() throws IOException {
        FakeCluster cluster = new FakeCluster()
                .with(
                        JOB,
                        "1.head",
                        "Job_Name=007",
                        "job_state=F",
                        "Resource_List.ncpus=4",
                        "Variable_List.A=1e5",
                        "Exit_status=-29",
                        "Resource_List.mem=1gb",
                        "ctime=0");

        JsonNode job = STRICT.readTree(
                        cluster.run("qstat", "-xf", "-F", "json", "1", "1.head").out())
                .at("/Jobs/1.head");

        assertThat(job).isEqualTo(STRICT.readTree("""
                {"Job_Name": "007", "job_state": "F", "Resource_List": {"ncpus": 4, "mem": "1gb"},
                 "Variable_List": {"A": "1e5"}, "Exit_status": -29, "ctime": "Thu Jan  1 00:00:00 1970"}"""));
    }

    @Test
    void jobsIsPresentWhenNoneIsKnown() throws IOException {
        FakeCluster.Result result = new FakeCluster().run("qstat", "-xf", "-F", "json", "9");

        assertThat(result.status()).isEqualTo(153);
        assertThat(STRICT.readTree(result.out()).get("Jobs")).isEqualTo(STRICT.createObjectNode());
    }

    @Test
    void aUsersJobsMakeOneDocument() throws IOException {
        FakeCluster cluster =
                new FakeCluster().with(JOB, "1.head", "job_state=Q").with(JOB, "2.head", "job_state=Q");

        String printed = cluster.run("qstat", "-u", "alice", "-f", "-F", "json", "1", "2")
                .out();

        assertThat(STRICT.readTree(printed).get("Jobs").fieldNames())
                .toIterable()
                .containsExactly("1.head", "2.head");
    }

    @Property(seed = "20261225", tries = 200)
    void anyTextSurvivesJson(@ForAll("hostile") String text, @ForAll("hostile") String name) throws IOException {
        String variable = "V" + name.replace('=', '_');
        FakeCluster cluster =
                new FakeCluster().with(JOB, "1.head", "comment=" + text, "Variable_List." + variable + "=" + text);

        JsonNode job =
                STRICT.readTree(cluster.run("qstat", "-f", "-F", "json").out()).at("/Jobs/1.head");

        assertThat(job.get("comment").textValue()).isEqualTo(text);
        assertThat(job.get("Variable_List").get(variable).textValue()).isEqualTo(text);
    }

    @Property(seed = "20261225", tries = 200)
    void noTextBreaksALayout(@ForAll("hostile") String text) {
        FakeCluster cluster = new FakeCluster().with(JOB, "1.head", "Job_Name=" + text, "comment=" + text);
        String wrapped = cluster.run("qstat", "-f").out();

        assertThat(wrapped.replace("\n\t", ""))
                .isEqualTo(cluster.run("qstat", "-fw").out());
        assertThat(wrapped.replace("\n\t", "").lines()).hasSize(4);
        assertThat(cluster.run("qstat")
                        .out()
                        .lines()
                        .skip(2)
                        .map(row -> row.strip().split(" +", -1).length))
                .containsExactly(6);
    }

    @Provide
    Arbitrary<String> hostile() {
        return Arbitraries.of(
                        "\"",
                        "\\",
                        "\n",
                        "\r",
                        "\t",
                        "\0",
                        "\033",
                        ",",
                        " ",
                        "=",
                        ".",
                        "007",
                        "é",
                        "😀",
                        "() { :; }",
                        "x".repeat(30))
                .list()
                .ofMaxSize(20)
                .map(parts -> String.join("", parts));
    }
}
