package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;

/** Every chunk gets one {@code secret} by default, and only n1 has one. */
class InvisibleResourcesTest {
    private final CommandSite desk = new CommandSite();
    private final PartitionedSite site = desk.site;

    @BeforeEach
    void defineSecret() {
        site.create(ObjectKind.RESOURCE, "secret", "type=long", "flag=nhi");
        site.set(ObjectKind.NODE, "n1", "resources_available.secret=1");
        site.set(ObjectKind.SERVER, "", "default_chunk.secret=1");
    }

    @Test
    void aWaitingJobNamesNoneInItsCommentsOrItsEstimate() {
        site.set(ObjectKind.SCHED, "default", "strict_ordering=true");
        desk.qsub("-l walltime=60");
        String job = desk.qsub("-l select=1:ncpus=1 --OR -l select=2:ncpus=1");
        site.pass(10);

        assertHidden("qstat -fw " + job, "comment = Not Running: Insufficient amount of resource: (hidden)\n");
        assertThat(desk.type("qstat -fw " + job)).contains("estimated.exec_vnode = (n1:ncpus=1)");
    }

    @Test
    void aRunningJobNamesNoneAmongItsVnodes() {
        String job = desk.qsub("-l ncpus=1");

        assertHidden("qstat -fw " + job, "exec_vnode = (n1:ncpus=1)");
    }

    @Test
    void aReservationNamesNoneAmongItsVnodes() {
        desk.type("pbs_rsub -R 202601020000 -D 600 -I 5 -l ncpus=1");

        assertHidden("pbs_rstat -f", "resv_nodes = (n1:ncpus=1)");
    }

    @Test
    void aLimitOnOneIsNotNamed() {
        site.set(ObjectKind.SERVER, "", "max_run_res.secret=[u:PBS_GENERIC=1]");
        desk.qsub("-l ncpus=1");
        String job = desk.qsub("-l ncpus=1");
        site.pass(10);

        assertHidden("qstat -fw " + job, "limit reached on resource (hidden)");
    }

    private void assertHidden(String command, String shown) {
        assertThat(desk.asRoot(command)).contains("secret");
        assertThat(desk.type(command)).contains(shown).doesNotContain("secret");
    }
}
