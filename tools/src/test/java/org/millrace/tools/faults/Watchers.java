package org.millrace.tools.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.faults.check.History.Read;
import org.millrace.tools.faults.check.History.Sight;
import org.millrace.tools.faults.site.Host;
import org.millrace.tools.faults.site.Site;

/** Users who keep asking how the jobs are doing. Each stays with one server, so a deposed server is still asked. */
final class Watchers {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int JOBS_NAMED = 30;
    private static final int READS_PER_LISTING = 5;
    private static final Query UNFINISHED = Query.all(ObjectKind.JOB).showing(List.of("job_state", "run_count"));

    private final Site site;
    private final Load load;
    private final Queue<Read> reads = new ConcurrentLinkedQueue<>();

    Watchers(Site site, Load load) {
        this.site = site;
        this.load = load;
    }

    void watch(Host server, BooleanSupplier enough) throws InterruptedException {
        try (Ifl client = site.connect(List.of(server), PATIENCE)) {
            for (int count = 0; !enough.getAsBoolean(); count++) {
                Thread.sleep(300);
                try {
                    read(client, server, count % READS_PER_LISTING == 0 ? List.of() : load.newestJobs(JOBS_NAMED));
                } catch (PbsException failure) {
                    if (!Load.isOutage(failure)) {
                        throw failure;
                    }
                }
            }
        }
    }

    /** @param jobs none for a listing */
    void read(Ifl client, Host server, List<String> jobs) {
        long began = System.currentTimeMillis();
        Listing listing = client.query(
                jobs.isEmpty() ? UNFINISHED : UNFINISHED.named(jobs).with(Query.Option.HISTORY));
        long ended = System.currentTimeMillis();
        List<Sight> sights = new ArrayList<>();
        for (Status job : listing.found()) {
            char state = job.get("job_state").orElseThrow().charAt(0);
            sights.add(new Sight(
                    Load.numberOf(job.name()),
                    state,
                    Integer.parseInt(job.get("run_count").orElse("0"))));
        }
        listing.missing().forEach(job -> sights.add(new Sight(Load.numberOf(job.name()), Sight.UNKNOWN, 0)));
        reads.add(new Read(server.name(), began, ended, jobs.isEmpty(), sights));
    }

    List<Read> reads() {
        return List.copyOf(reads);
    }
}
