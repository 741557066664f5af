package org.millrace.tools.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.utils.SecurityUtils;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.tools.cluster.Shell;

/** Holds the manual's table of ACLs true. */
@Timeout(600)
class KafkaAclsSlowIT {
    private static final Pattern ROW =
            Pattern.compile("(?m)^\\| `(User:\\w+)` \\| (\\w+) \\| (\\w+) \\| `(.+)` \\| (.+) \\|$");

    @TempDir
    Path folder;

    @Test
    void theListedAclsLetAServerWorkAndAReaderSeeOnlyEvents() throws Exception {
        try (GuardedBroker broker = new GuardedBroker(folder.resolve("kafka"));
                KafkaAccess admin = new KafkaAccess(broker.clientSettings("admin"));
                KafkaAccess reports = new KafkaAccess(broker.clientSettings("reports"))) {
            KafkaAccess.await(admin.admin().createAcls(aclsInTheManual()).all());
            useAServerOn(broker);

            TopicPartition events = new TopicPartition(Topics.events(ShardId.jobs(0)), 0);
            List<Long> read = new ArrayList<>();
            reports.read(events, 0, 1, record -> read.add(record.offset()));
            assertThat(read).containsExactly(0L);
            assertThatThrownBy(() -> reports.read(new TopicPartition(Topics.PAYLOADS, 0), 0, 1, record -> {}))
                    .isInstanceOf(AuthorizationException.class);
            assertThatThrownBy(() -> reports.write(Topics.commands(ShardId.ADMISSION), 0, "server", new byte[1])
                            .join())
                    .hasCauseInstanceOf(AuthorizationException.class);
        }
    }

    private void useAServerOn(GuardedBroker broker) throws IOException {
        List<String> lines = new ArrayList<>(List.of("name = head", "listen = 127.0.0.1:" + GuardedBroker.freePort()));
        broker.clientSettings("millrace").forEach((name, value) -> lines.add("kafka." + name + " = " + value));
        Files.setPosixFilePermissions(
                Files.write(folder.resolve("server.conf"), lines), PosixFilePermissions.fromString("rw-------"));
        Shell shell = Shell.in(folder, folder.resolve("home"));
        Shell.Running server = shell.start("exec millrace server --config server.conf");
        try {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(3))
                    .until(() ->
                            !server.process().isAlive() || shell.run("qstat -B").status() == 0);
            assertThat(server.process().isAlive())
                    .as(() -> server.finish().toString())
                    .isTrue();
            // A new partition needs topics, a group and transactions of its own.
            shell.output("qmgr -c 'create queue fast queue_type=e,enabled=t,started=t,partition=p1'");
            String job = shell.output("echo true | qsub -q fast");
            shell.output("qdel " + job + " && tracejob " + job);
        } finally {
            server.process().destroy();
            server.finish();
        }
        assertThat(shell.output("cat home/logs/*.log"))
                .contains("RUNNING")
                .doesNotContainIgnoringCase("authorization", "not authorized");
    }

    private static List<AclBinding> aclsInTheManual() throws IOException {
        return ROW.matcher(Files.readString(Shell.CHECKOUT.resolve("docs/security.md")))
                .results()
                .flatMap(row -> Stream.of(row.group(5).split(", "))
                        .map(operation -> new AclBinding(
                                new ResourcePattern(
                                        SecurityUtils.resourceType(row.group(2)),
                                        row.group(4),
                                        PatternType.fromString(row.group(3).toUpperCase(Locale.ROOT))),
                                new AccessControlEntry(
                                        row.group(1),
                                        "*",
                                        SecurityUtils.operation(operation),
                                        AclPermissionType.ALLOW))))
                .toList();
    }
}
