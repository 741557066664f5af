package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.access.Identity;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.mail.MailEvent;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.PbsCommands;

/** The reservation commands, against the real owners. The simulated clock starts at midnight on 1 January 2026. */
class ReservationCommandsTest {
    private static final Identity ALICE = new Identity("alice", "head", List.of("staff"));

    private final SimulatedCluster cluster = new PartitionedSite().cluster;
    private Identity user = ALICE;

    /** Its output and its errors, then its exit status. */
    private String run(String line) {
        String[] words = line.split(" ");
        FakeCaller caller = new FakeCaller(Arrays.copyOfRange(words, 1, words.length));
        caller.now = cluster.now();
        int status = caller.run(PbsCommands.named(words[0]).orElseThrow(), new Door());
        return caller.stdout() + caller.stderr() + "[" + status + "]";
    }

    @Test
    void aReservationIsMadeShownChangedAndDeleted() {
        assertThat(run("pbs_rsub -N soon -R 1200 -D 30:00 -l select=2:ncpus=4")).isEqualTo("R0.head UNCONFIRMED\n[0]");
        assertThat(run("pbs_rstat -f R0")).startsWith("""
            Resv ID: R0.head
            Reserve_Name = soon
            Reserve_Owner = alice@head
            reserve_state = RESV_CONFIRMED
            reserve_substate = 2
            reserve_start = Thu Jan 01 12:00:00 2026
            reserve_end = Thu Jan 01 12:30:00 2026
            reserve_duration = 1800
            queue = R0
            Resource_List.ncpus = 8
            Resource_List.nodect = 2
            Resource_List.select = 2:ncpus=4
            Resource_List.place = free
            Resource_List.walltime = 00:30:00
            resv_nodes = (n1:ncpus=4)+(n2:ncpus=4)
            Authorized_Users = alice@head
            Mail_Points = ac
            server = head
            ctime = Thu Jan 01 00:00:00 2026
            mtime = Thu Jan 01 00:00:00 2026
            Variable_List = PBS_O_LOGNAME=alice,PBS_O_HOST=head
            reserve_count = 1
            Submit_Host = head
            partition = pbs-default
            """);
        assertThat(run("pbs_rstat").lines().skip(2).findFirst())
                .contains("R0.head    R0       alice@he CO          Today 12:00 / 1800 / Today 12:30      ");
        assertThat(run("pbs_ralter -I 10 -N other -E 1300 R0.head")).isEqualTo("pbs_ralter: R0.head CONFIRMED\n[0]");
        assertThat(run("pbs_rstat -B")).isEqualTo("Resv ID: R0.head\n[0]");
        user = new Identity("bob", "head", List.of("staff"));
        assertThat(run("pbs_rdel R0")).isEqualTo("pbs_rdel: Unauthorized Request R0.head\n[159]");
        user = ALICE;
        assertThat(run("pbs_rdel R0")).isEqualTo("[0]");
        assertThat(run("pbs_rstat")).isEqualTo("[0]");
    }

    @Test
    void aTimeInAnotherYearIsListedWhole() {
        assertThat(run("pbs_rsub -I 10 -R 202701040800 -D 7200 -l select=1")).contains("CONFIRMED");

        assertThat(run("pbs_rstat")).contains("Mon Jan 04 2027 08:00 / 7200 / Mon Jan 04 2027 10:00");
    }

    @Test
    void mistakesAreRefusedInPbsWords() {
        assertThat(run("pbs_rsub -R 200101011000 -D 60 -l select=1"))
                .startsWith("pbs_rsub: Bad time specification(s)\n")
                .endsWith("[238]");
        assertThat(run("pbs_rsub -R noon -D 60"))
                .startsWith("pbs_rsub: illegal -R time value\n")
                .endsWith("[2]");
        assertThat(run("pbs_rsub -R 1200 -D 60 -r FREQ=DAILY;COUNT=3"))
                .isEqualTo("pbs_rsub error: a valid PBS_TZID timezone environment variable is required.\n[2]");
        assertThat(run("pbs_rsub -I 5 -R 1200 -D 60 --hosts n1")).startsWith("pbs_rsub: can't use -I with --hosts\n");
        assertThat(run("pbs_rdel R99999.head")).isEqualTo("pbs_rdel: Unknown Reservation Id R99999.head\n[236]");
        assertThat(run("pbs_rstat 12")).isEqualTo("pbs_rstat: illegally formed reservation identifier: 12\n[1]");
    }

    @Test
    void mailIsSentAtThePointsAskedFor() {
        run("pbs_rsub -R 0001 -D 60 -l select=1 -m bce -M a@example.org");
        run("pbs_rsub -R 1200 -D 60 -l select=1");
        run("pbs_rsub -R 1200 -D 60 -l select=1");
        run("pbs_ralter -m n R2");
        run("pbs_rdel R1 R2");
        for (int minute = 0; minute < 3; minute++) {
            cluster.pass(Duration.ofMinutes(1));
            cluster.settle();
        }

        assertThat(cluster.shards().stream()
                        .flatMap(shard -> shard.events().stream())
                        .map(EventRecord::event)
                        .filter(MailEvent.LetterPosted.class::isInstance)
                        .map(event -> ((MailEvent.LetterPosted) event).letter().letter())
                        .map(letter -> letter.to() + " " + letter.subject() + ": "
                                + letter.lines().get(2)))
                .containsExactly(
                        "[a@example.org] PBS RESERVATION R0.head: Reservation transitioned from state UNCONFIRMED to CONFIRMED",
                        "[alice@head] PBS RESERVATION R1.head: Reservation transitioned from state UNCONFIRMED to CONFIRMED",
                        "[alice@head] PBS RESERVATION R2.head: Reservation transitioned from state UNCONFIRMED to CONFIRMED",
                        "[alice@head] PBS RESERVATION R1.head: Reservation removed",
                        "[a@example.org] PBS RESERVATION R0.head: Reservation period starting",
                        "[a@example.org] PBS RESERVATION R0.head: Reservation period ended");
    }

    private final class Door implements Endpoint {
        @Override
        public CompletableFuture<String> call(String requestId, Call call) {
            return CompletableFuture.completedFuture(cluster.complete(user, call));
        }

        @Override
        public Listing query(Query query) {
            return cluster.truth().query(query, user);
        }

        @Override
        public Status awaitJob(String job, String states, Duration wait) {
            throw new AssertionError("these commands wait for no job");
        }

        @Override
        public List<TraceLine> trace(String job) {
            throw new AssertionError("these commands trace no job");
        }

        @Override
        public void close() {}
    }
}
