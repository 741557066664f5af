package org.millrace.scheduler.backlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.model.request.Term;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.ClassKey;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.Sorting;
import org.millrace.schemas.scheduler.Turn;

class BacklogTest {
    private static final Instant NOW = Instant.parse("2030-01-31T12:00:00Z");
    private static final List<Request> SMALL = List.of(request("1", "0"));
    private static final List<Request> SMALL_OR_LATER_LARGE = List.of(request("1", "0"), request("4", "60"));

    private final MemoryStore store = new MemoryStore();
    private final Backlog backlog = new Backlog(store);
    private long jobs;

    @Test
    void oneThatIsReadFromItsStoreHasTheSameClasses() {
        backlog.regroup(new Grouping(true, false, false, List.of(), new Sorting(true, false, List.of())));
        offer("ann", 0, SMALL);
        offer("ann", 0, SMALL);
        backlog.adjust(backlog.offer(offer("ann", 0, SMALL)).orElseThrow(), -1, 1);
        offer("ann", 0, SMALL);
        offer("ann", 5, SMALL);
        offer("bob", 5, SMALL);
        offer("bob", 5, SMALL_OR_LATER_LARGE);
        offer("bob", 5, SMALL_OR_LATER_LARGE);
        backlog.endWaits(offer("bob", 5, SMALL_OR_LATER_LARGE), NOW.plusSeconds(60));

        Backlog read = new Backlog(store);

        assertThat(classesIn(read)).hasSize(5).isEqualTo(classesIn(backlog));
        assertThat(read.deferrals().dueBy(NOW.plusSeconds(60), 9)).containsExactly(JobId.of(7), JobId.of(8));
        read.withdraw(JobId.of(7));
        assertThat(read.classesOf(JobId.of(8))).hasSize(2);
    }

    @Test
    void jobsOfSeveralUsersThatAlternateAreReadIntoTheirClassesAndCounted() {
        for (String user : List.of("ann", "bob", "cy")) {
            offer(user, user.length(), SMALL);
            offer(user, 0, SMALL_OR_LATER_LARGE);
        }
        backlog.withdraw(JobId.of(1));

        Backlog read = new Backlog(store);

        assertThat(classesIn(read)).hasSize(2).isEqualTo(classesIn(backlog));
        for (Backlog each : List.of(backlog, read)) {
            assertThat(each.classesOf(JobId.of(2)))
                    .extracting(RequestClass::firstRequestCount)
                    .containsExactly(5, 0);
        }
    }

    @Test
    void sortedTurnsAreCutAsAnySortedSetIs() {
        List<Turn> turns = LongStream.range(0, 5)
                .mapToObj(rank -> new Turn("q", rank, JobId.of(rank), 0))
                .toList();
        SortedTurns sorted = SortedTurns.of(new ArrayList<>(List.of(turns.get(4), turns.get(0), turns.get(2))));

        assertThat(sorted.subSet(turns.get(1), turns.get(4))).containsExactly(turns.get(2));
        assertThat(List.of(sorted.first(), sorted.last())).containsExactly(turns.get(0), turns.get(4));
    }

    @Test
    void turnsOfEqualRankGoByJobAndThenByRequest() {
        List<Turn> inOrder = List.of(
                new Turn("q", 1, JobId.of(9), 1),
                new Turn("q", 2, JobId.of(3), 1),
                new Turn("q", 2, JobId.of(4), 0),
                new Turn("q", 2, JobId.of(4), 1));

        assertThat(List.of(3, 2, 1, 0).stream().map(inOrder::get).sorted(Turn.BY_RANK))
                .containsExactlyElementsOf(inOrder);
    }

    /** Later jobs get earlier ranks, so that each becomes the head of its class. */
    private JobId offer(String user, int priority, List<Request> requests) {
        JobId job = JobId.of(++jobs);
        Tally.Holder holder = new Tally.Holder("workq", user, "staff", "");
        backlog.add(new Candidate(job, 1, holder, 100 - jobs, priority, NOW, requests), 1, 1, NOW);
        return job;
    }

    private static List<Map.Entry<ClassKey, List<Turn>>> classesIn(Backlog backlog) {
        return backlog.classes().page(null, Integer.MAX_VALUE).stream()
                .map(each -> Map.entry(each.key(), List.copyOf(each.members())))
                .toList();
    }

    private static Request request(String cpus, String wait) {
        SortedMap<String, String> resources = new TreeMap<>(Map.of("ncpus", cpus, "alt_wait", wait));
        return new Request(
                resources,
                resources,
                List.of(new Chunk(1, List.of(new Term("ncpus", cpus)))),
                new Place(Place.Arrangement.FREE, Place.Sharing.DEFAULT, null));
    }
}
