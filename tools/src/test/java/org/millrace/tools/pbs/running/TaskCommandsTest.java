package org.millrace.tools.pbs.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.UsageException;

class TaskCommandsTest {
    private static final List<String> NODES = List.of("n1", "n1", "n2.example.org");

    private static List<String> placed(String options) {
        return Pbsdsh.groups(new Pbsdsh().parse(List.of(options.split(" "))), NODES).stream()
                .map(group -> group.host()
                        + group.tasks().stream().map(StreamRequest.Task::node).toList())
                .toList();
    }

    @Test
    void pbsdshGoesRoundTheNodeFileAndGroupsTasksByHost() {
        assertThat(placed("true")).containsExactly("n1[0, 1]", "n2.example.org[2]");
        assertThat(placed("-c 4 true")).containsExactly("n1[0, 1, 0]", "n2.example.org[2]");
        assertThat(placed("-sc2 true")).containsExactly("n1[0]", "n1[1]");
        assertThat(placed("-n 5 -- true -c 9")).containsExactly("n2.example.org[2]");
    }

    @ParameterizedTest
    @CsvSource({
        "-c 0 true, not 0",
        "-c x true, whole number",
        "-c 2 -n 1 true, either",
        "-v, name a program",
        "-c 99999 true, at most 4096"
    })
    void pbsdshRefusesWhatItCannotDo(String options, String cause) {
        assertThatThrownBy(() -> placed(options))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void tmrshLeavesTheCommandsOwnOptionsAlone() {
        Arguments arguments = new Tmrsh().parse(List.of("-n", "n2", "-l", "alice", "ls", "-l", "--", "x"));

        assertThat(arguments.values("l")).containsExactly("alice");
        assertThat(arguments.operands()).containsExactly("n2");
        assertThat(arguments.afterDashes()).containsExactly("ls", "-l", "--", "x");
    }

    @Test
    void aHostMayBeNamedWithOrWithoutItsDomain() {
        OwnJob job = new OwnJob("7", 1, NODES);

        assertThat(job.lineOf("N2")).hasValue(2);
        assertThat(job.lineOf("n1.example.org")).hasValue(0);
        assertThat(job.lineOf("n")).isEmpty();
    }
}
