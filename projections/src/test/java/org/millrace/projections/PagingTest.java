package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.BOB;
import static org.millrace.projections.MemoryCluster.ROOT;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.projections.query.Page;
import org.millrace.projections.usage.UsageQuery;
import org.millrace.projections.usage.UsageTotals;
import org.millrace.schemas.job.JobCommand;

class PagingTest {
    private static final Query JOBS = Query.all(ObjectKind.JOB);

    private final MemoryCluster cluster = new MemoryCluster();

    private List<String> walk(Query query, int limit, boolean reversed, Runnable betweenPages) {
        List<String> names = new ArrayList<>();
        String after = null;
        do {
            Page page = cluster.model.page(query, new Page.Wanted(after, limit, reversed), ALICE);
            assertThat(page.items()).hasSizeLessThanOrEqualTo(limit);
            page.items().forEach(status -> names.add(status.name()));
            after = page.next();
            betweenPages.run();
        } while (after != null);
        return names;
    }

    private List<String> held(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> cluster.submit(ALICE, "Hold_Types=u"))
                .toList();
    }

    @Test
    void givesEachJobOnceWhileOthersGoAndSwapPlaces() {
        List<String> jobs = held(10);
        Iterator<String> seen = jobs.iterator();

        List<String> listed = walk(JOBS, 3, false, () -> {
            cluster.ask(ROOT, new JobCommand.Order(MemoryCluster.ref(jobs.get(5)), MemoryCluster.ref(jobs.get(9))));
            cluster.delete(seen.next());
        });

        assertThat(listed).isEqualTo(jobs);
    }

    @Test
    void anyPageSizeGivesTheWholeListingInEitherDirection() {
        held(2);
        cluster.submit(ALICE, "Hold_Types=u", "array_indices_submitted=0-9:3,20,22-24");
        cluster.delete(held(3).get(1));

        for (Query query : List.of(
                JOBS, JOBS.with(Query.Option.HISTORY), JOBS.with(Query.Option.SUBJOBS), Query.all(ObjectKind.NODE))) {
            for (int limit = 1; limit <= 14; limit++) {
                assertThat(walk(query, limit, false, () -> {})).isEqualTo(cluster.names(query));
                assertThat(walk(query, limit, true, () -> {}))
                        .containsExactlyInAnyOrderElementsOf(cluster.names(query));
            }
        }
        assertThat(walk(JOBS, 2, true, () -> {})).containsExactly("5.head", "3.head", "2[].head", "1.head", "0.head");
    }

    @Test
    void aLongSearchKeepsItsOrderAndStopsAtTheMostItMayExamine() {
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "max_array_size=300000");
        cluster.submit(ALICE, "Hold_Types=u", "array_indices_submitted=1-210000");
        Query late = JOBS.with(Query.Option.SUBJOBS)
                .where(new Criterion("array_index", Criterion.Comparison.GT, "199996"))
                .showing(List.of("queue"));

        Page first = cluster.model.page(late, new Page.Wanted(null, 5, false), ALICE);
        Page second = cluster.model.page(late, new Page.Wanted(first.next(), 2, false), ALICE);

        assertThat(first.items())
                .extracting(Status::name)
                .containsExactly("0[199997].head", "0[199998].head", "0[199999].head");
        assertThat(second.items()).extracting(Status::name).containsExactly("0[200000].head", "0[200001].head");
    }

    @Test
    void usageOutlastsHistoryAndShowsOnlyWhatQstatWould() {
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "query_other_jobs=False");
        cluster.end(cluster.submit(ALICE, "project=fit", "-l ncpus=2"), 0);
        cluster.pass(Duration.ofHours(1));
        cluster.end(cluster.submit(ALICE, "project=fit"), 0);
        cluster.end(cluster.submit(BOB, "project=art"), 0);
        cluster.pass(Duration.ofDays(400));
        List<UsageQuery.Dimension> by = List.of(UsageQuery.Dimension.USER, UsageQuery.Dimension.PROJECT);
        UsageQuery ever = new UsageQuery(Instant.EPOCH, Instant.MAX, by, Map.of());
        UsageQuery firstHour = new UsageQuery(MemoryCluster.START, MemoryCluster.START.plusSeconds(3600), by, Map.of());

        assertThat(cluster.names(JOBS.with(Query.Option.HISTORY))).isEmpty();
        assertThat(cluster.model.ownerOfJob(2)).contains(BOB);
        assertThat(cluster.model.usage(ever, ROOT)).hasSize(2);
        assertThat(cluster.model.usage(ever, ALICE))
                .containsExactly(
                        new UsageQuery.Line(List.of("alice", "fit"), new UsageTotals(2, 20_000, 10_000, 30_000, 0)));
        assertThat(cluster.model.usage(firstHour, ROOT))
                .containsExactly(
                        new UsageQuery.Line(List.of("alice", "fit"), new UsageTotals(1, 10_000, 5_000, 20_000, 0)));
    }
}
