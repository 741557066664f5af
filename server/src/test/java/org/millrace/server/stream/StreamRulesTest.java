package org.millrace.server.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.stream.StreamRequest;

class StreamRulesTest {
    private static final StreamRequest TASKS = tasks("group", List.of("true"));
    private static final StreamRequest PEEK = new StreamRequest.Peek("7", null, false, 0, null, false);

    private static StreamRequest tasks(String group, List<String> command) {
        return new StreamRequest.RunTasks("7", 1, "n1", group, command, List.of(new StreamRequest.Task(0, 2)), 0, 0);
    }

    private static boolean may(String user, String host, StreamRequest request) {
        Config config = new Config(
                List.of(new ConfigObject(ObjectKind.SERVER, "head", 0, new TreeMap<>(Map.of("managers", "ada@head")))));
        try {
            StreamRules.requireRight(
                    request,
                    new Identity(user, host, List.of()),
                    new Identity("alice", "login", List.of()),
                    () -> Set.of("n1", "n2"),
                    config);
            return true;
        } catch (PbsException refusal) {
            assertThat(refusal.error()).isEqualTo(PbsError.UNAUTHORIZED);
            return false;
        }
    }

    @Test
    void onlyTheOwnerRunsAnythingInAJobFromWhereItWasSubmittedOrFromItsHosts() {
        assertThat(may("alice", "login", TASKS)).isTrue();
        assertThat(may("alice", "n2", TASKS)).isTrue();
        assertThat(may("alice", "n3", TASKS)).isFalse();
        assertThat(may("bob", "n1", TASKS)).isFalse();
        assertThat(may("ada", "head", TASKS)).isFalse();
        assertThat(may("ada", "head", new StreamRequest.ReadTerminal("7", "session", 0)))
                .isFalse();
    }

    @Test
    void managersMayAlsoReadItsOutput() {
        assertThat(may("ada", "head", PEEK)).isTrue();
        assertThat(may("bob", "login", PEEK)).isFalse();
    }

    @Test
    void aMalformedRequestIsRefusedWithItsCause() {
        Map.of(
                        tasks("a/b", List.of("true")),
                        "a group's name",
                        tasks("a", List.of()),
                        "needs a command",
                        tasks("a", List.of("x".repeat(200_000))),
                        "128 KB",
                        new StreamRequest.Peek("7", null, false, -1, null, false),
                        "negative",
                        new StreamRequest.WriteTerminal("7", "s", 0, new byte[0], 70_000, 80),
                        "rows and columns")
                .forEach((request, cause) -> assertThatThrownBy(() -> StreamRules.requireWellFormed(request))
                        .isInstanceOfSatisfying(
                                PbsException.class,
                                refusal -> assertThat(refusal.advice()).contains(cause)));
    }

    @Test
    void aRequestThatNamesARunReachesNoOther() {
        StreamRules.requireSameRun(PEEK, Optional.of(2));
        StreamRules.requireSameRun(PEEK, Optional.empty());
        for (StreamRequest request : List.of(
                TASKS,
                new StreamRequest.EndTasks("7", 1, "n1", "group"),
                new StreamRequest.Peek("7", 1, false, 9, null, true))) {
            StreamRules.requireSameRun(request, Optional.of(1));
            for (Optional<Integer> current : List.of(Optional.of(2), Optional.<Integer>empty())) {
                assertThatThrownBy(() -> StreamRules.requireSameRun(request, current))
                        .isInstanceOfSatisfying(
                                PbsException.class,
                                refusal -> assertThat(refusal.advice()).contains("run 1", "requeued"));
            }
        }
    }
}
