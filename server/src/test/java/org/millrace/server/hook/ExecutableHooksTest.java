package org.millrace.server.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.call.Submission;
import org.millrace.schemas.envelope.Answer;

class ExecutableHooksTest extends HookRig {
    @Test
    void itReadsTheEventAndWritesChanges() throws IOException {
        Path seen = folder.resolve("seen");
        shell(
                "cat > " + seen
                        + "; echo note >&2; echo '{\"accept\": true,\n\"job\": {\"Priority\": 5, \"Resource_List.mem\": null}}'");

        Submission changed = accepted(job().withResource("mem", "1gb"));

        assertThat(changed.attributes()).isEqualTo(map("Priority=5"));
        assertThat(changed.requests()).containsExactly(map());
        assertThat(Files.readString(seen))
                .contains("\"event\":\"queuejob\"", "\"requestor\":\"alice\"", "\"Resource_List.mem\":\"1gb\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            echo '{"accept": false, "message": "not today"}'    | not today
            echo '{"accept": true}'; exit 2                     | it exited with status 2
            echo '{}'                                           | its reply has no "accept"
            echo '{"accept": true, "jbo": {}}'                  | "jbo"
            true                                                | its reply is not valid
            echo '{"accept": true, "job": {"ctime": "1"}}'      | cannot modify ctime
            yes                                                 | more than 4 MB
            sleep 600                                           | got an alarm call
            """)
    void anythingButAGoodAcceptanceRejects(String script, String told) {
        shell(script, "alarm=2");

        Answer refusal = refusal();

        assertThat(refusal.text() + " " + refusal.advice()).contains(told);
    }
}
