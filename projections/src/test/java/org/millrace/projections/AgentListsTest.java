package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.pairs;
import static org.millrace.projections.MemoryCluster.ref;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;

class AgentListsTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void onlyTheFirstHostListsAndLaunchesARun() {
        String id = cluster.submit(ALICE, "-l select=2:ncpus=4");
        RunId run = cluster.model.runsOf("n1").runs().get(0).id();

        assertThat(cluster.model.runsOf("n2").runs()).isEmpty();
        assertThat(cluster.model.launchOf("n2", run)).isEmpty();
        assertThat(cluster.model.launchOf("n1", new RunId(run.job(), run.version() + 1)))
                .isEmpty();
        Launch launch = cluster.model.launchOf("n1", run).orElseThrow();
        assertThat(launch.owner()).isEqualTo(ALICE);
        assertThat(launch.payload().command()).containsExactly("/bin/sleep", "5");

        cluster.end(id, 0);
        assertThat(cluster.model.runsOf("n1").runs()).isEmpty();
        assertThat(cluster.model.launchOf("n1", run)).isEmpty();
    }

    @Test
    void aListenerThatFailsStopsNeitherTheModelNorOtherListeners() {
        List<String> told = new ArrayList<>();
        cluster.model.listen(new Listener() {
            @Override
            public void runsChanged(String host) {
                throw new IllegalStateException("a bug");
            }
        });
        cluster.model.listen(new Listener() {
            @Override
            public void runsChanged(String host) {
                told.add(host);
            }
        });

        cluster.submit(ALICE);

        assertThat(told).containsExactly("n1");
        assertThat(cluster.model.runsOf("n1").runs()).hasSize(1);
    }

    @Test
    void theRevisionChangesOnlyWithTheList() {
        String id = cluster.submit(ALICE);
        RunList before = cluster.model.runsOf("n1");
        cluster.heard.clear();

        cluster.ask(ALICE, new JobCommand.Alter(ref(id), pairs("Job_Name=renamed")));
        assertThat(cluster.model.runsOf("n1")).isEqualTo(before);
        assertThat(cluster.heard).doesNotContain("runs n1");

        cluster.delete(id);
        assertThat(cluster.model.runsOf("n1").revision()).isGreaterThan(before.revision());
        assertThat(cluster.model.runsOf("n1").runs())
                .extracting(ListedRun::goal)
                .containsExactly(ListedRun.Goal.ENDING);
        assertThat(cluster.heard).containsOnlyOnce("runs n1");
    }

    @Test
    void aNewKillDelayReachesRunningJobsAndSubjobs() {
        cluster.submit(ALICE);
        cluster.submit(ALICE, "array_indices_submitted=1-2");
        cluster.manage(Verb.SET, ObjectKind.QUEUE, "workq", "kill_delay=3");

        assertThat(cluster.model.runsOf("n1").runs())
                .extracting(ListedRun::killDelaySeconds)
                .containsExactly(3, 3, 3);
    }
}
