package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.run.RunEnd.Outcome;

class UnwritableSpoolTest extends AgentFixture {
    @Test
    void theHostIsOfflineUntilItsSpoolCanBeWritten() throws IOException {
        Path obstacle = failAJobOnABlockedSpool();
        assertThat(server.vnode.get("comment")).contains("cannot write to its spool");

        Files.delete(obstacle);

        until(() -> server.vnode.get("state").equals("free"));
        until(() -> server.vnode.get("comment").isEmpty());
    }

    @Test
    void theNextAgentBringsTheHostBack() throws IOException {
        Path obstacle = failAJobOnABlockedSpool();
        agent.close();
        Files.delete(obstacle);

        startAgent();

        until(() -> server.vnode.get("state").equals("free"));
    }

    /** Permissions would not stop root, so a folder takes the place of the file that the agent tries to write. */
    private Path failAJobOnABlockedSpool() throws IOException {
        Path obstacle = spool.resolve("probe/obstacle");
        // The agent's first look may have its own file there just now.
        await().ignoreExceptions().until(() -> Files.isDirectory(Files.createDirectories(obstacle)));
        TestJob job = job("true");
        server.list(job.listed(), null);
        assertThat(end(job).outcome()).isEqualTo(Outcome.NOT_STARTED);
        until(() -> server.vnode.get("state").equals("offline") && server.vnode.containsKey("comment"));
        return obstacle;
    }
}
