package org.millrace.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;

class ManyPartitionsSlowIT {
    private static final String SLEEP = " -- /bin/sleep 600";
    private static final int MANY = 64;

    private TestCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) {
        cluster = new TestCluster(folder);
        cluster.up("--name head --nodes 1 --ncpus 4 --mem 8gb");
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void sixtyFourPartitionsAllRunJobsAtOnce() {
        List<String> names =
                IntStream.rangeClosed(1, MANY).mapToObj(number -> "m" + number).toList();
        serve(names);
        String forEach = "for name in " + String.join(" ", names) + "; do %s || exit; done";
        cluster.output(
                forEach.formatted("qmgr -c \"create node n1[$name] resources_available.ncpus=1,partition=$name\""));
        cluster.output(forEach.formatted("qsub -W partition=$name" + SLEEP));

        cluster.await("test $(qselect -s R | wc -l) = " + MANY);
        assertThat(cluster.output("qstat -f | sed -n 's/.*exec_vnode = //p'").lines())
                .containsExactlyElementsOf(
                        names.stream().map(name -> "(n1[" + name + "]:ncpus=1)").toList());
    }

    /** As one change, since every change of configuration costs each partition a transaction. */
    private void serve(List<String> partitions) {
        List<Call.Manage> changes = new ArrayList<>();
        for (String name : partitions) {
            List<Setting> settings = List.of(Setting.set("scheduling", "true"), Setting.set("partition", name));
            changes.add(new Call.Manage(Verb.CREATE, ObjectKind.SCHED, name, settings));
        }
        Setting allowed = Setting.set("allowed_partitions", String.join(",", partitions));
        changes.add(new Call.Manage(Verb.SET, ObjectKind.QUEUE, "workq", List.of(allowed)));
        try (Ifl pbs = Ifl.connect(new ClusterHome(cluster.home()))) {
            pbs.call(new Call.ManageAll(changes));
        }
    }
}
