package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.millrace.agent.spool.AgentUser;

/** Looks users up through the host's name service, which Java cannot call, and remembers them briefly. */
final class Accounts {
    private static final long REMEMBERED_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LOOKUP_SECONDS = 30;

    private final Map<List<String>, Remembered> answers = new ConcurrentHashMap<>();

    private record Remembered(String answer, long atNanos) {}

    /** @param group the one that the job asked for */
    Account find(String user, Optional<String> group) throws IOException, StartRefused {
        Optional<String[]> entry = ask("getent", "passwd", "--", user)
                .map(line -> line.split(":", -1))
                .filter(fields -> fields.length >= 7);
        Account account = entry.isPresent() ? fromEntry(entry.get()) : unlisted(user);
        if (!AgentUser.isRoot() && account.uid() != AgentUser.UID) {
            throw new StartRefused("the agent is not root, so it cannot run jobs of " + user);
        }
        return group.isPresent() ? inGroup(account, group.get()) : account;
    }

    private Account fromEntry(String[] fields) throws IOException, StartRefused {
        String user = fields[0];
        String groups =
                ask("id", "-G", "--", user).orElseThrow(() -> new StartRefused("cannot find the groups of " + user));
        return new Account(
                user,
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]),
                Arrays.stream(groups.split(" ")).map(Long::valueOf).toList(),
                fields[5].isEmpty() ? "/" : fields[5],
                fields[6]);
    }

    /** In a container, the agent's own user often has a number and no name. */
    private static Account unlisted(String user) throws StartRefused {
        if (AgentUser.isRoot() || !user.equals(Long.toString(AgentUser.UID))) {
            throw new StartRefused("user " + user + " has no account on this host");
        }
        String home = Objects.requireNonNullElse(System.getenv("HOME"), "/");
        return new Account(user, AgentUser.UID, AgentUser.GID, List.of(AgentUser.GID), home, "");
    }

    private Account inGroup(Account account, String group) throws IOException, StartRefused {
        long gid = ask("getent", "group", "--", group)
                .map(line -> Long.valueOf(line.split(":")[2]))
                .orElseThrow(() -> new StartRefused("group " + group + " does not exist on this host"));
        if (account.uid() != 0 && !account.groups().contains(gid)) {
            throw new StartRefused(account.user() + " is not in group " + group + " on this host");
        }
        if (!AgentUser.isRoot() && gid != AgentUser.GID) {
            throw new StartRefused("the agent is not root, so it cannot run a job in group " + group);
        }
        return new Account(account.user(), account.uid(), gid, account.groups(), account.home(), account.shell());
    }

    /** Only answers are remembered, so that a new account works at once. */
    private Optional<String> ask(String... command) throws IOException {
        List<String> question = List.of(command);
        Remembered remembered = answers.get(question);
        if (remembered != null && System.nanoTime() - remembered.atNanos() < REMEMBERED_NANOS) {
            return Optional.of(remembered.answer());
        }
        Optional<String> answer = run(question);
        answer.ifPresent(text -> answers.put(question, new Remembered(text, System.nanoTime())));
        return answer;
    }

    private static Optional<String> run(List<String> command) throws IOException {
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
        process.getOutputStream().close();
        CompletableFuture<?> limit = CompletableFuture.runAsync(
                process::destroyForcibly, CompletableFuture.delayedExecutor(LOOKUP_SECONDS, TimeUnit.SECONDS));
        try (var output = process.getInputStream()) {
            String answer = new String(output.readAllBytes(), UTF_8).strip();
            return process.waitFor() == 0 ? Optional.of(answer) : Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(command.get(0) + " was interrupted");
        } finally {
            limit.cancel(false);
        }
    }
}
