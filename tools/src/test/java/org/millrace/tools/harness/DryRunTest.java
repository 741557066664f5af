package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.config.ObjectKind;

/** {@code qsub --dry-run}, on four nodes of four CPUs. */
class DryRunTest {
    private final CommandSite desk = new CommandSite();
    private final PartitionedSite site = desk.site;

    @Test
    void leavesNoTrace() {
        String parent = desk.qsub("-l ncpus=1");
        List<Object> before = rowsOfAllShards();

        assertThat(desk.qsub("--dry-run -W depend=afterok:" + parent))
                .startsWith("The job would enter queue workq and wait, because it needs job " + parent)
                .endsWith("Nothing was submitted.");

        assertThat(rowsOfAllShards()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-q nowhere", "-l ncpus=9", "-l colour=red", "-W depend=afterok:77", "-J 1-5"})
    void isRefusedAsTheSubmissionIs(String options) {
        site.set(ObjectKind.QUEUE, "workq", "resources_max.ncpus=8", "max_queued=[u:PBS_GENERIC=3]");

        CommandSite.Result dry = desk.run("qsub --dry-run " + options + " -- /bin/true");

        assertThat(dry.status()).isNotZero();
        assertThat(dry).isEqualTo(desk.run("qsub " + options + " -- /bin/true"));
    }

    @Test
    void foreseesPreemption() {
        site.createQueue("fast", "priority=200");
        desk.qsub("-l select=4:ncpus=4");

        assertThat(desk.qsub("--dry-run -q fast -l ncpus=2")).contains("start at once", "by preempting 1 job");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "strict_ordering=false",
                "strict_ordering=true",
                "strict_ordering=true backfill_depth=0",
                "strict_ordering=true backfill_depth=3"
            })
    void saysThatAJobStartsNowExactlyWhenAndWhereItThenDoes(String settings) {
        site.set(ObjectKind.SCHED, "default", settings.split(" "));
        Random random = new Random(settings.length());
        List<String> jobs = new ArrayList<>();
        for (int round = 0; round < 25; round++) {
            String options = "-l select=%d:ncpus=%d,walltime=%d"
                    .formatted(1 + random.nextInt(3), 1 + random.nextInt(4), 60 * (1 + random.nextInt(9)));

            String foreseen = desk.qsub("--dry-run " + options);
            jobs.add(desk.qsub(options));

            String vnodes = site.job(jobs.get(jobs.size() - 1), "exec_vnode");
            assertThat(foreseen)
                    .contains(vnodes.isEmpty() ? "and wait, because" : "Expected start: now, on " + vnodes + ".");
            if (random.nextBoolean()) {
                site.end(jobs.remove(random.nextInt(jobs.size())));
            }
        }
    }

    private List<Object> rowsOfAllShards() {
        return site.cluster.shards().stream()
                .<Object>map(shard -> site.cluster.truth().rows(shard.id()))
                .toList();
    }
}
