package org.millrace.tools.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.millrace.tools.faults.check.History;
import org.millrace.tools.faults.check.History.Account;
import org.millrace.tools.faults.check.History.Entry;
import org.millrace.tools.faults.check.History.Fact;

/** Reads what the cluster has written down, in the forms that an admin gets it. */
final class Records {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern ACCOUNT = Pattern.compile("[^;]+;(?<type>\\w);(?<job>\\d+)\\.head;.*");

    private Records() {}

    /** @param lines as `millrace events --json` prints them */
    static List<Entry> log(String lines) throws IOException {
        List<Entry> log = new ArrayList<>();
        for (String line : lines.lines().toList()) {
            JsonNode entry = JSON.readTree(line);
            String shard = entry.required("shard").asText();
            log.add(new Entry(
                    shard,
                    entry.required("sequence").asLong(),
                    Instant.parse(entry.required("at").asText()).toEpochMilli(),
                    shard.startsWith("jobs/") ? factOf(entry.required("event")) : null));
        }
        return log;
    }

    private static @Nullable Fact factOf(JsonNode event) {
        long job = event.at("/job/number").asLong();
        JsonNode exitStatus = event.at("/end/exitStatus");
        return switch (event.required("type").asText()) {
            case "Created" ->
                new History.Created(job, event.findValue("Job_Name").asText());
            case "Started" ->
                new History.Started(
                        job,
                        event.required("runVersion").asInt(),
                        event.requiredAt("/allocation/slots/0/vnode").asText(),
                        event.requiredAt("/allocation/shares/0/amounts/0/amount")
                                .asInt());
            case "Requeued" -> new History.Requeued(job);
            case "Finished" ->
                new History.Finished(
                        job,
                        event.requiredAt("/end/cause").asText(),
                        exitStatus.isNumber() ? exitStatus.asInt() : null);
            default -> null;
        };
    }

    static List<Account> accounts(Path home) throws IOException {
        List<Account> accounts = new ArrayList<>();
        try (DirectoryStream<Path> days = Files.newDirectoryStream(home.resolve("server_priv/accounting"), "2*")) {
            for (Path day : days) {
                for (String line : Files.readAllLines(day)) {
                    Matcher account = ACCOUNT.matcher(line);
                    if (!account.matches()) {
                        throw new IOException(day + " has a broken line: " + line);
                    }
                    accounts.add(new Account(account.group("type").charAt(0), Long.parseLong(account.group("job"))));
                }
            }
        }
        return accounts;
    }
}
