package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.scheduler.Allocation.Slot;

class KeepingNodesTest extends JobScenario {
    private final JobId job = start(qsub("-l select=2:ncpus=1+1:ncpus=4:arch=big+1:ncpus=2"));

    @ParameterizedTest
    @CsvSource({
        "0, n1",
        "2, n1 n2 n3",
        "3, n1 n2 n3 n4",
        "select=2, n1 n2 n3",
        "select=2:ncpus=2, n1 n3 n4",
        "select=arch=big, n1 n3",
        "select=1:host=n4, n1 n4",
        "select=1:ncpus=2+1:vnode=n3, n1 n3 n4"
    })
    void keepsTheFirstHostAndWhatIsDescribed(String keep, String vnodes) {
        ask(ALICE, new JobCommand.KeepNodes(ref(job), keep));

        assertThat(vnodes()).isEqualTo(vnodes);
    }

    @ParameterizedTest
    @CsvSource({
        "4, INVALID_REQUEST",
        "-1, INVALID_REQUEST",
        "most, INVALID_REQUEST",
        "select=2:ncpus=4, INVALID_REQUEST",
        "select=1:host=n1, INVALID_REQUEST",
        "select=1:ncpu=1, UNKNOWN_RESOURCE",
        "select=, BAD_VALUE"
    })
    void aRefusalReleasesNothing(String keep, PbsError error) {
        refused(error, ALICE, new JobCommand.KeepNodes(ref(job), keep));

        assertThat(vnodes()).isEqualTo("n1 n2 n3 n4");
    }

    private String vnodes() {
        return job(job).run().orElseThrow().allocation().slots().stream()
                .map(Slot::vnode)
                .collect(Collectors.joining(" "));
    }
}
