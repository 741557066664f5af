package org.millrace.tools.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.model.Limits;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.codec.Families;
import org.millrace.schemas.codec.RecordCodec;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.payload.Payload;
import org.millrace.server.gateway.Commander;
import org.millrace.server.payload.PayloadLimits;
import org.millrace.server.payload.Payloads;

/** Reads the lines of {@code millrace send}. Their commands are those of the schemas that a user may send. */
final class CommandLines {
    /** Room for the largest script, with its escapes and its environment. */
    static final int MOST_BYTES = 2 * Limits.SCRIPT_BYTES;

    private static final String SUBMIT = AdmissionCommand.Submit.class.getSimpleName();
    private static final List<Class<?>> COMMANDS = Families.members(Arrays.stream(OwnerKind.values())
            .flatMap(kind -> kind.commands().stream())
            .toList());
    static final RecordCodec<Line> CODEC = new RecordCodec<>(
            Line.class,
            "Line",
            Map.of(
                    UserCommand.class,
                    COMMANDS.stream()
                            .filter(UserCommand.class::isAssignableFrom)
                            .toList()));
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(MOST_BYTES)
                            .maxNestingDepth(50)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** @param arguments the script's arguments, or with no script a program and its arguments */
    record Line(
            @Nullable String requestId,
            @Nullable String user,
            UserCommand command,
            @Nullable String script,
            List<String> arguments,
            SortedMap<String, String> environment) {}

    /** A line, understood. Only a submission has a payload. */
    record Request(
            Identity caller,
            String requestId,
            UserCommand command,
            @Nullable Payload payload) {}

    private final Function<String, Identity> accounts;
    private final String defaultUser;
    private final String defaultWorkDir;
    private final JobNames jobs;
    private final Layout layout;
    private final List<ShardId> shards;

    CommandLines(
            Function<String, Identity> accounts,
            String defaultUser,
            String defaultWorkDir,
            JobNames jobs,
            Layout layout,
            List<ShardId> shards) {
        this.layout = layout;
        this.shards = shards;
        this.accounts = accounts;
        this.defaultUser = defaultUser;
        this.defaultWorkDir = defaultWorkDir;
        this.jobs = jobs;
    }

    Request parse(@Nullable String text) {
        if (text == null) {
            throw PbsError.TOO_LARGE.exception().advising("a line may take " + (MOST_BYTES >> 20) + " MB");
        }
        JsonNode json = readJson(text);
        String type = json.at("/command/type").asText();
        requireSendable(type);
        String user = json.path("user").asText(defaultUser);
        String requestId = json.path("requestId").asText(UUID.randomUUID().toString());
        if (type.equals(SUBMIT)) {
            completeSubmission(json, Payloads.newName(user, requestId));
        }
        Line line =
                CODEC.fromJson(json, Map.of(JobRef.class, jobs::parse, ReservationId.class, jobs::parseReservation));
        Commander.checkRequestId(requestId);
        requireOwner(line.command().address());
        return new Request(identify(user), requestId, line.command(), payloadOf(line));
    }

    /** A write to a topic that is not there would hold up all later lines, and nothing would answer it. */
    private void requireOwner(Address to) {
        if (shards.contains(layout.shardOf(to))) {
            return;
        }
        if (to.kind() != OwnerKind.SCHEDULER) {
            throw PbsError.UNKNOWN_JOB.about(to.key());
        }
        List<String> partitions = shards.stream()
                .map(ShardId::partition)
                .filter(name -> !name.isEmpty())
                .toList();
        throw PbsError.BAD_VALUE.about("partition").advising("the partitions are " + String.join(", ", partitions));
    }

    private static JsonNode readJson(String text) {
        try {
            return JSON.readTree(text);
        } catch (JacksonException malformed) {
            throw PbsError.INVALID_REQUEST
                    .saying("Invalid request: the line is not JSON")
                    .advising(malformed.getOriginalMessage());
        }
    }

    private static void requireSendable(String type) {
        if (type.equals(AdmissionCommand.Terminate.class.getSimpleName())) {
            throw PbsError.NOT_SUPPORTED.about(type).advising("only the gateway can stop the daemons: use qterm");
        }
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getSimpleName().equals(type))
                .toList();
        if (!named.isEmpty() && named.stream().noneMatch(UserCommand.class::isAssignableFrom)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only Millrace's own parts send " + type);
        }
    }

    private void completeSubmission(JsonNode line, String payloadName) {
        ObjectNode command = (ObjectNode) line.get("command");
        if (command.has("payload")) {
            throw PbsError.INVALID_REQUEST
                    .saying("Invalid request: command.payload cannot be given")
                    .advising("put the script and the environment beside the command");
        }
        command.put("payload", payloadName);
        if (!command.has("workDir")) {
            command.put("workDir", line.at("/environment/PBS_O_WORKDIR").asText(defaultWorkDir));
        }
        JsonNode requests = command.path("requests");
        if (requests.isMissingNode() || (requests.isArray() && requests.isEmpty())) {
            command.putArray("requests").addObject();
        }
    }

    private Identity identify(String user) {
        if (user.matches("[^\\s\\p{C}]{1,256}")) {
            Identity account = accounts.apply(user);
            if (!account.groups().isEmpty()) {
                return account;
            }
        }
        throw PbsError.BAD_USER.exception().advising("this host has no account of that name");
    }

    private static @Nullable Payload payloadOf(Line line) {
        boolean hasProgram = line.script() != null || !line.arguments().isEmpty();
        if (!(line.command() instanceof AdmissionCommand.Submit submit)) {
            if (hasProgram || !line.environment().isEmpty()) {
                throw PbsError.INVALID_REQUEST.saying(
                        "Invalid request: only a Submit has a script, arguments or an environment");
            }
            return null;
        }
        if (!hasProgram) {
            throw PbsError.INVALID_REQUEST.saying(
                    "Invalid request: a Submit needs a script, or a program in arguments");
        }
        SortedMap<String, String> environment = new TreeMap<>(line.environment());
        environment.putIfAbsent("PBS_O_WORKDIR", submit.workDir());
        byte[] script = Objects.toString(line.script(), "").getBytes(UTF_8);
        return PayloadLimits.checked(new Payload(script, line.arguments(), environment, ""));
    }
}
