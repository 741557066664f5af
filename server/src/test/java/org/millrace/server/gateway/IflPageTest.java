package org.millrace.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.schemas.envelope.UserCommand;

/** Holds the manual's table of calls true, by making each call and looking at what it becomes. */
class IflPageTest {
    private static final Path PAGE = Path.of("../docs/ifl.md");
    private static final Pattern ROW =
            Pattern.compile("(?m)^\\| `(pbs_\\w+)` \\| `(\\w+)`(?: with `(\\w+)`)? \\| (.*) \\|$");

    private final List<String> became = new ArrayList<>();

    static Stream<String[]> rows() throws IOException {
        return ROW.matcher(Files.readString(PAGE)).results().map(row ->
                new String[] {row.group(1), row.group(2), row.group(3), row.group(4)});
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void aCallBecomesWhatThePageSays(String pbsName, String methodName, String kind, String described)
            throws ReflectiveOperationException {
        Method method = Arrays.stream(Ifl.class.getMethods())
                .filter(found -> found.getName().equals(methodName))
                .findFirst()
                .orElseThrow();
        Object[] arguments = Arrays.stream(method.getGenericParameterTypes())
                .map(type -> sample(type.getTypeName(), kind, methodName))
                .toArray();

        method.invoke(new Ifl(new Recorder(), "test"), arguments);

        assertThat(became).as(pbsName).containsExactly(described);
    }

    @Test
    void thePageHasEveryCallAndTheExampleAsItIs() throws IOException {
        String calls =
                "submit alterjob asyalterjob deljob deljoblist holdjob rlsjob movejob orderjob msgjob sigjob rerunjob runjob "
                        + "asyrunjob asyrunjob_ack relnodesjob manager terminate locjob selectjob selstat statjob statque statnode "
                        + "statvnode stathost statrsc stathook statserver submit_resv "
                        + "modify_resv delresv confirmresv statresv statsched preempt_jobs";

        assertThat(rows().map(row -> row[0].substring("pbs_".length()))).containsOnly(calls.split(" "));
        assertThat(Files.readString(PAGE)).contains(Files.readString(Path.of("../examples/SubmitAndWait.java")));
    }

    private static Object sample(String type, String kind, String methodName) {
        return switch (type.replaceAll("[a-z.]+\\.", "")) {
            case "String" -> methodName.endsWith("Reservation") ? "R7" : "7";
            case "boolean" -> false;
            case "String[]" -> new String[0];
            case "List<String>" -> List.of("7");
            case "Map<String, String>" -> Map.of();
            case "Submission" -> Submission.ofScript("true");
            case "Verb" -> Verb.SET;
            case "ObjectKind" -> ObjectKind.valueOf(kind);
            default -> List.of();
        };
    }

    private final class Recorder implements Endpoint {
        @Override
        public CompletableFuture<String> call(String requestId, Call call) {
            UserCommand command = call instanceof Call.SubmitJob submit
                    ? CallTranslation.commandFor(submit.job(), "payload")
                    : new CallTranslation(Config.EMPTY).commandFor(call);
            became.add("command `" + command.getClass().getSimpleName() + "` to "
                    + command.address().kind().label());
            return CompletableFuture.completedFuture(call instanceof Call.PreemptJobs ? "S" : "");
        }

        @Override
        public Listing query(Query query) {
            became.add("query of `" + query.kind() + "`");
            return new Listing(
                    List.of(new Status("7.head", List.of(new Attribute("server", "head", ValueType.STRING)))),
                    List.of());
        }

        @Override
        public Status awaitJob(String job, String states, Duration wait) {
            throw new AssertionError("no call on the page waits");
        }

        @Override
        public List<TraceLine> trace(String job) {
            throw new AssertionError("no call on the page traces");
        }

        @Override
        public void close() {}
    }
}
