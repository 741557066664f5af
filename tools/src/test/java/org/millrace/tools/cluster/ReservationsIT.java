package org.millrace.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Status;

class ReservationsIT {
    @TempDir
    static Path folder;

    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = TestCluster.upIn(folder);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String confirmed(String line) {
        String answer = cluster.output(line);
        assertThat(answer).matches("[RSM]\\d+\\.head CONFIRMED");
        return answer.replaceFirst("\\..*", "");
    }

    @Test
    void aJobRunsInAReservationAndGoesWithIt() {
        String id = confirmed(
                "pbs_rsub -I 20 -N soon -R $(date -d '+2 seconds' +%Y%m%d%H%M.%S) -D 30:00 -l select=1:ncpus=1");
        String job = cluster.output("qsub -q " + id + " -- /bin/sleep 300");
        cluster.awaitState(job, "R");
        assertThat(cluster.output("pbs_rstat -f " + id))
                .contains("Reserve_Name = soon", "reserve_state = RESV_RUNNING", "reserve_duration = 1800");
        assertThat(cluster.output("pbs_rstat")).containsPattern(" RN +\\S.* / 1800 / ");
        assertThat(cluster.output("qmgr -c 'print server'")).doesNotContain("queue " + id);
        assertThat(cluster.output("pbs_ralter -I 20 -D 45:00 " + id))
                .isEqualTo("pbs_ralter: " + id + ".head CONFIRMED");

        cluster.output("pbs_rdel " + id);

        cluster.awaitState(job, "F");
        cluster.await("! pbs_rstat " + id);
        assertThat(cluster.output("! pbs_rdel " + id + " 2>&1"))
                .isEqualTo("pbs_rdel: Unknown Reservation Id " + id + ".head");
    }

    @Test
    void theJavaClientMakesMovesChangesAndDeletesOne() {
        try (Ifl pbs = Ifl.connect(new ClusterHome(cluster.home()))) {
            String id = pbs.submitReservation(Map.of("reserve_start", "4000000000", "reserve_duration", "60"));
            cluster.await("pbs_rstat -f " + id + " | grep -q RESV_CONFIRMED");

            pbs.confirmReservation(id, "(n2:ncpus=1)");
            pbs.alterReservation(id, Map.of("Reserve_Name", "later"));
            Status shown = pbs.status(ObjectKind.RESERVATION, id).get(0);
            assertThat(shown.get("resv_nodes")).contains("(n2:ncpus=1)");
            assertThat(shown.get("Reserve_Name")).contains("later");

            pbs.deleteReservation(id);
            assertThat(pbs.status(ObjectKind.RESERVATION)).map(Status::name).doesNotContain(id);
        }
    }

    @Test
    void aStandingOneNeedsATimeZoneAndMaintenanceNeedsHosts() {
        String standing = "pbs_rsub -I 20 -R 209001011000 -D 60 -r 'FREQ=DAILY;COUNT=3' -l select=1";
        assertThat(cluster.output("! env -u PBS_TZID " + standing + " 2>&1")).contains("a valid PBS_TZID");
        assertThat(cluster.output("pbs_rstat -f " + confirmed("PBS_TZID=UTC " + standing)))
                .contains("reserve_count = 3");
        assertThat(confirmed("pbs_rsub -R 209101011000 -D 60 --hosts n1")).startsWith("M");
    }

    @Test
    void aResvsubHookChangesOrRejectsIt() throws IOException {
        assumeTrue(cluster.run("command -v python3").status() == 0, "there is no python3");
        Path script = Files.writeString(folder.resolve("short.py"), """
            import pbs
            e = pbs.event()
            if e.resv.reserve_duration > 3600:
                e.reject("an hour at most")
            e.resv.Reserve_Name = "checked"
            """);
        cluster.output("qmgr -c 'create hook short event=resvsub'");
        try {
            cluster.output("qmgr -c 'import hook short application/x-python default " + script + "'");
            assertThat(cluster.output("! pbs_rsub -R 209201011000 -E 209201011200 -l select=1 2>&1"))
                    .isEqualTo("pbs_rsub: an hour at most");
            assertThat(cluster.output("pbs_rstat -f " + confirmed("pbs_rsub -I 20 -R 209201011000 -D 60 -l select=1")))
                    .contains("Reserve_Name = checked");
        } finally {
            cluster.run("qmgr -c 'delete hook short'");
        }
    }
}
